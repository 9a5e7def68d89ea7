package dev.weir.topology.runtime;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import javax.measure.IncommensurableException;
import javax.measure.MeasurementException;
import javax.measure.MetricPrefix;
import javax.measure.Unit;
import javax.measure.UnitConverter;
import tech.units.indriya.AbstractUnit;
import tech.units.indriya.format.SimpleUnitFormat;
import tech.units.indriya.unit.Units;

/** Converts units of measure. Indriya parses the SI's, and the customary ones are defined here in terms of those. */
final class Measures {
    private static final Unit<?> FAHRENHEIT = Units.KELVIN.multiply(5).divide(9).shift(new BigDecimal("459.67"));
    private static final Unit<?> MILE = Units.METRE.multiply(new BigDecimal("1609.344"));
    private static final Map<String, Unit<?>> CUSTOMARY = Map.ofEntries(
            Map.entry("°C", Units.CELSIUS),
            Map.entry("Cel", Units.CELSIUS),
            Map.entry("celsius", Units.CELSIUS),
            Map.entry("°F", FAHRENHEIT),
            Map.entry("fahrenheit", FAHRENHEIT),
            Map.entry("kelvin", Units.KELVIN),
            Map.entry("Wh", Units.JOULE.multiply(3600)),
            Map.entry("kWh", MetricPrefix.KILO(Units.JOULE).multiply(3600)),
            Map.entry("bar", Units.PASCAL.multiply(100_000)),
            Map.entry("mbar", Units.PASCAL.multiply(100)),
            Map.entry("psi", Units.PASCAL.multiply(new BigDecimal("6894.757293168"))),
            Map.entry("in", Units.METRE.multiply(new BigDecimal("0.0254"))),
            Map.entry("ft", Units.METRE.multiply(new BigDecimal("0.3048"))),
            Map.entry("mi", MILE),
            Map.entry("mph", MILE.divide(Units.HOUR)),
            Map.entry("lb", Units.KILOGRAM.multiply(new BigDecimal("0.45359237"))),
            Map.entry("ppm", AbstractUnit.ONE.divide(1_000_000)));

    private Measures() {}

    /** Empty if either unit is unknown, or they measure different things. */
    static Optional<DoubleUnaryOperator> converter(String from, String to) {
        try {
            UnitConverter converter = unit(from).getConverterToAny(unit(to));
            return Optional.of(
                    value -> converter.convert(BigDecimal.valueOf(value)).doubleValue());
        } catch (IncommensurableException | MeasurementException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static Unit<?> unit(String symbol) {
        Unit<?> customary = CUSTOMARY.get(symbol);
        return customary != null ? customary : SimpleUnitFormat.getInstance().parse(symbol);
    }
}
