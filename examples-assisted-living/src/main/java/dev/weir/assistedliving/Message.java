package dev.weir.assistedliving;

/** Words about a patient, and whom they are for. */
record Message(String patient, To to, String text) {
    enum To {
        PHYSICIAN,
        SON,
        PATIENT
    }
}
