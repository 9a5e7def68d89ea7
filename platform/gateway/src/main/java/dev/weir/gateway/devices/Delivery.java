package dev.weir.gateway.devices;

import dev.weir.gateway.auth.Caller;
import dev.weir.gateway.auth.Right;
import dev.weir.gateway.streams.Entries;
import dev.weir.topology.Entry;
import dev.weir.topology.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives a member its entries, when it asks: each stream in order, and the streams in turn. It holds no entry and no
 * thread meanwhile, so a slow member only falls behind. Its state is guarded by its member.
 */
public final class Delivery {
    private static final int PAGE_CHARS = 1_000_000;
    private static final int ENTRIES_A_TURN = 64;

    private final Register register;
    private final Member member;
    private final Caller caller;
    private final Map<String, Long> given = new HashMap<>();
    private final Set<String> due = new LinkedHashSet<>();
    private final Set<String> withheld = new HashSet<>();
    private @Nullable CompletableFuture<List<Entry>> asked;
    private int limit;
    private boolean isFetching;
    private boolean isEnded;

    Delivery(Register register, Member member, Caller caller) {
        this.register = register;
        this.member = member;
        this.caller = caller;
    }

    /** An entry as JSON, with its stream. */
    public static String write(Entry entry) {
        return "{\"stream\":" + Json.write(entry.stream()) + ","
                + Entries.write(entry).substring(1);
    }

    /** The next entries, as soon as there is one, or none once it has ended. Ask only once at a time. */
    public CompletableFuture<List<Entry>> next(int most) {
        synchronized (member) {
            if (isEnded) {
                return CompletableFuture.completedFuture(List.of());
            }
            CompletableFuture<List<Entry>> answer = new CompletableFuture<>();
            asked = answer;
            limit = most;
            wake();
            return answer;
        }
    }

    public void close() {
        synchronized (member) {
            isEnded = true;
            CompletableFuture<List<Entry>> answer = asked;
            asked = null;
            if (answer != null) {
                register.inBackground(() -> answer.complete(List.of()));
            }
        }
    }

    boolean isEnded() {
        return isEnded;
    }

    void grown(String stream) {
        due.add(stream);
        wake();
    }

    void reconsider() {
        due.addAll(withheld);
        withheld.clear();
        wake();
    }

    void forget(String stream) {
        withheld.remove(stream);
        due.remove(stream);
        given.remove(stream);
    }

    private void wake() {
        if (asked != null && !isFetching && !due.isEmpty()) {
            isFetching = true;
            int most = limit;
            register.inBackground(() -> fetch(most));
        }
    }

    private void fetch(int most) {
        List<Entry> page = new ArrayList<>();
        RuntimeException failure = null;
        try {
            long chars = 0;
            for (String stream = take();
                    stream != null;
                    stream = page.size() < most && chars < PAGE_CHARS ? take() : null) {
                chars += read(stream, Math.min(ENTRIES_A_TURN, most - page.size()), PAGE_CHARS - chars, page);
            }
        } catch (RuntimeException stopped) {
            failure = stopped;
        }
        CompletableFuture<List<Entry>> answer;
        synchronized (member) {
            isFetching = false;
            if (page.isEmpty() && failure == null) {
                wake();
                return;
            }
            answer = asked;
            asked = null;
        }
        if (answer != null && failure != null) {
            answer.completeExceptionally(failure);
        } else if (answer != null) {
            answer.complete(page);
        }
    }

    private @Nullable String take() {
        synchronized (member) {
            for (Iterator<String> streams = due.iterator(); streams.hasNext() && !isEnded; ) {
                String stream = streams.next();
                streams.remove();
                if (member.mayHear(stream) && register.access.allows(caller, Right.SUBSCRIBE, stream)) {
                    return stream;
                }
                if (caller.may(Right.SUBSCRIBE, stream)) {
                    withheld.add(stream);
                }
            }
            return null;
        }
    }

    /** Adds some of a stream's entries to the page, and says how many characters they have. */
    private long read(String stream, int most, long room, List<Entry> page) {
        long after = after(stream);
        long head = register.heads.of(stream);
        if (head <= after) {
            return 0;
        }
        List<Entry> entries = register.platform.read(stream, after, (int) Math.min(most, head - after)).stream()
                .map(register.policies()::encrypt)
                .toList();
        synchronized (member) {
            if (member.grade(stream) < 0) {
                return 0;
            }
            if (!register.allows(caller, stream)) {
                withheld.add(stream);
                return 0;
            }
            long chars = 0;
            if (after(stream) == after) {
                // With none, they have all passed the horizon.
                long reached = entries.isEmpty() ? head : after;
                for (int i = 0; i < entries.size() && chars < room; i++) {
                    page.add(entries.get(i));
                    chars += entries.get(i).item().json().length();
                    reached = entries.get(i).position();
                }
                given.put(stream, reached);
            }
            if (after(stream) < head) {
                due.add(stream);
            }
            return chars;
        }
    }

    private long after(String stream) {
        synchronized (member) {
            return Math.max(given.getOrDefault(stream, 0L), member.position(stream));
        }
    }
}
