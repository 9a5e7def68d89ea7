package dev.weir.assistedliving;

import dev.weir.Composition;

/**
 * The composition, in four parts. {@link Monitoring} takes the readings, {@link Alerts} reaches people, {@link
 * Treatment} is what the physician may do, and {@link Admission} is the saga that ends in hospital.
 */
final class AssistedLiving {
    private AssistedLiving() {}

    /** Gives the builder, so that a caller can add programs of its own, as {@link ScriptedPhysician} does. */
    static Composition.Builder declare(Gateways gateways) {
        Composition.Builder builder = Composition.builder("assisted-living");
        Chart.declare(builder);
        Monitoring.declare(builder);
        Alerts.declare(builder, gateways);
        Treatment.declare(builder, gateways);
        Admission.declare(builder, gateways);
        return builder;
    }
}
