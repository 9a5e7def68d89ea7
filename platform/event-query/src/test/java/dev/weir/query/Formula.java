package dev.weir.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A random expression with its meaning, worked out tick by tick from the definitions. It uses nothing of the product. */
record Formula(String form, List<Formula> operands, int number) {
    static final int SIGNALS = 3;
    static final List<String> RELATIONS = List.of("Before", "Meets", "Overlaps", "During", "Starts", "Ends");

    private static final List<String> LOOSEST_FIRST = List.of("Or", "And", "Not", "FOR");

    /** An event that has not ended by the last tick ends just after it. */
    record Event(int start, int end) {}

    /** A relation that is never true says little of what stands above it, so each form gets a second draw. */
    static Formula random(Random random, int depth, Predicate<Formula> isEverTrue) {
        int choice = depth == 0 ? 0 : random.nextInt(14);
        Supplier<Formula> operand = () -> random(random, depth - 1, isEverTrue);
        Formula first = draw(choice, random, operand);
        return isEverTrue.test(first) ? first : draw(choice, random, operand);
    }

    private static Formula draw(int choice, Random random, Supplier<Formula> operand) {
        return switch (choice) {
            case 0, 1 -> new Formula("signal", List.of(), random.nextInt(SIGNALS));
            case 2, 3 -> new Formula("Not", List.of(operand.get()), 0);
            case 4 -> new Formula("And", List.of(operand.get(), operand.get()), 0);
            case 5, 6 -> new Formula("Or", List.of(operand.get(), operand.get()), 0);
            case 7 -> new Formula("FOR", List.of(operand.get()), random.nextInt(4));
            default ->
                new Formula(
                        RELATIONS.get(choice - 8),
                        pair(RELATIONS.get(choice - 8), operand.get(), operand.get(), random),
                        0);
        };
    }

    /** Events of unrelated operands seldom start or end together, so one operand often takes in the other. */
    private static List<Formula> pair(String relation, Formula x, Formula y, Random random) {
        if (relation.equals("Meets") && random.nextBoolean()) {
            return List.of(x, new Formula("And", List.of(new Formula("Not", List.of(x), 0), y), 0));
        }
        if (relation.equals("Overlaps") && random.nextBoolean()) {
            return List.of(x, new Formula("Or", List.of(new Formula("FOR", List.of(x), 1), y), 0));
        }
        return switch (random.nextInt(3)) {
            case 0 -> List.of(x, new Formula("Or", List.of(x, y), 0));
            case 1 -> List.of(new Formula("And", List.of(x, y), 0), y);
            default -> List.of(x, y);
        };
    }

    /** With no more brackets than precedence needs. */
    String text(String unit) {
        return switch (form) {
            case "signal" -> "t.s" + number;
            case "Not" -> "Not " + operand(0, unit);
            case "And", "Or" -> operand(0, unit) + " " + form + " " + operand(1, unit);
            case "FOR" -> operand(0, unit) + " FOR " + number + unit;
            default ->
                form + "(" + operands.get(0).text(unit) + ", " + operands.get(1).text(unit) + ")";
        };
    }

    private String operand(int index, String unit) {
        Formula operand = operands.get(index);
        int tightness = LOOSEST_FIRST.indexOf(operand.form);
        return tightness >= 0 && tightness < LOOSEST_FIRST.indexOf(form)
                ? "(" + operand.text(unit) + ")"
                : operand.text(unit);
    }

    boolean[] values(boolean[][] signals, int window) {
        if (form.equals("signal")) {
            return signals[number];
        }
        boolean[] x = operands.get(0).values(signals, window);
        boolean[] y = operands.size() > 1 ? operands.get(1).values(signals, window) : x;
        List<Event> xs = events(x);
        List<Event> ys = events(y);
        boolean[] values = new boolean[x.length];
        for (int tick = 0; tick < values.length; tick++) {
            int t = tick;
            values[t] = switch (form) {
                case "Not" -> !x[t];
                case "And" -> x[t] && y[t];
                case "Or" -> x[t] || y[t];
                case "FOR" -> xs.stream().anyMatch(event -> event.start + number <= t && t < event.end);
                default -> anyPair(xs, ys, t, window);
            };
        }
        return values;
    }

    private boolean anyPair(List<Event> xs, List<Event> ys, int t, int window) {
        for (Event x : xs) {
            for (Event y : ys) {
                if (relates(x, y, t, window)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean relates(Event x, Event y, int t, int window) {
        return switch (form) {
            case "Before" -> x.end < y.start && y.start <= t && t < x.end + window;
            case "Meets" -> x.end == y.start && y.start <= t && t < x.end + window;
            case "Overlaps" ->
                x.start < y.start && y.start < x.end && x.end < y.end && x.end <= t && t < y.start + window;
            case "During" -> y.start < x.start && x.end < y.end && x.end <= t && t < x.start + window;
            case "Starts" -> x.start == y.start && x.end < y.end && x.end <= t && t < x.start + window;
            case "Ends" -> y.start < x.start && x.end == y.end && x.end <= t && t < x.start + window;
            default -> throw new AssertionError(form);
        };
    }

    static List<Event> events(boolean[] values) {
        List<Event> events = new ArrayList<>();
        for (int start = 0; start < values.length; start++) {
            if (values[start] && (start == 0 || !values[start - 1])) {
                int end = start;
                while (end < values.length && values[end]) {
                    end++;
                }
                events.add(new Event(start, end));
            }
        }
        return events;
    }
}
