package dev.weir.assistedliving;

import dev.weir.assistedliving.Admission.Transfer;
import dev.weir.assistedliving.Treatment.Examination;

/**
 * The outside world. Each method runs on a worker and may block. After a failure or a crash it may be asked again with
 * the same key, and must then have no second effect. A {@link dev.weir.Refusal} is a final no; any other exception is
 * retried.
 */
interface Gateways {
    /** Says who was paged. */
    String page(String key, Message message);

    /** Says who was texted. */
    String text(String key, Message message);

    /** Says which lab took the order. Its result comes later, as a signal. */
    String orderTests(String key, Examination examination);

    /** Says which bed is held. */
    String reserveBed(String key, String patient);

    /** Frees the bed that was reserved under this key, if one was. */
    void releaseBed(String key);

    /** Says which ambulance is on its way. */
    String sendAmbulance(String key, Transfer transfer);

    /** Turns back the ambulance that was sent under this key, if one was. */
    void recallAmbulance(String key);
}
