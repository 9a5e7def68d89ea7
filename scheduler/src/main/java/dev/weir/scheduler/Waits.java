package dev.weir.scheduler;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The waits that are pending, by what they wait for and by deadline. Idle ones cost no time. */
public final class Waits {
    /**
     * One wait.
     *
     * @param number unique, and rising in the order that waits began
     * @param composite the id of the composite that waits
     */
    public record Wait(String signal, String key, long deadline, long number, long composite) {}

    /** It is written out, since the compiler cannot inline a chain of the JDK's comparators. */
    public static final Comparator<Wait> BY_DEADLINE = (one, other) -> one.deadline != other.deadline
            ? Long.compare(one.deadline, other.deadline)
            : Long.compare(one.number, other.number);

    /** Most keys have one wait, which a hash finds sooner than a tree. Any that came while their key was taken are in the tree. */
    private final Map<String, Wait> byKey = new HashMap<>();

    private final NavigableSet<Wait> sharingKeys = new TreeSet<>(
            Comparator.comparing(Wait::key).thenComparing(Wait::signal).thenComparingLong(Wait::number));
    private final NavigableSet<Wait> byDeadline = new TreeSet<>(BY_DEADLINE);

    public void add(Wait wait) {
        if (byKey.putIfAbsent(wait.key, wait) != null) {
            sharingKeys.add(wait);
        }
        byDeadline.add(wait);
    }

    public void remove(Wait wait) {
        if (!byKey.remove(wait.key, wait)) {
            sharingKeys.remove(wait);
        }
        byDeadline.remove(wait);
    }

    public boolean contains(Wait wait) {
        return wait.equals(byKey.get(wait.key)) || sharingKeys.contains(wait);
    }

    /** The longest-standing wait for a signal and key. */
    public @Nullable Wait waitingFor(String signal, String key) {
        Wait hashed = ifFor(signal, key, byKey.get(key));
        Wait sharing = ifFor(signal, key, sharingKeys.ceiling(new Wait(signal, key, 0, Long.MIN_VALUE, 0)));
        return sharing == null || (hashed != null && hashed.number < sharing.number) ? hashed : sharing;
    }

    private static @Nullable Wait ifFor(String signal, String key, @Nullable Wait wait) {
        return wait != null && wait.key.equals(key) && wait.signal.equals(signal) ? wait : null;
    }

    /** The wait whose deadline comes first. */
    public @Nullable Wait soonest() {
        return byDeadline.isEmpty() ? null : byDeadline.first();
    }
}
