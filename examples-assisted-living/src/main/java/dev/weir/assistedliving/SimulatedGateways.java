package dev.weir.assistedliving;

import static java.time.ZoneOffset.UTC;

import dev.weir.Refusal;
import dev.weir.assistedliving.Admission.Transfer;
import dev.weir.assistedliving.Treatment.Examination;

/** A world that reaches nobody. It keeps no state, so it answers the same after a restart. */
class SimulatedGateways implements Gateways {
    /** Every ambulance is out during this hour of each day. */
    private static final int RUSH_HOUR = 17;

    @Override
    public String page(String key, Message message) {
        return "the physician on call";
    }

    @Override
    public String text(String key, Message message) {
        return message.to() == Message.To.SON ? "the son" : message.patient();
    }

    @Override
    public String orderTests(String key, Examination examination) {
        return "the lab";
    }

    @Override
    public String reserveBed(String key, String patient) {
        return "a bed on the diabetes ward";
    }

    @Override
    public void releaseBed(String key) {}

    @Override
    public String sendAmbulance(String key, Transfer transfer) {
        if (transfer.time().atOffset(UTC).getHour() == RUSH_HOUR) {
            throw new Refusal("No ambulance is free.");
        }
        return "an ambulance";
    }

    @Override
    public void recallAmbulance(String key) {}
}
