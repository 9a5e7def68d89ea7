package dev.weir.host;

import dev.weir.core.Core;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Commands on their way to the core. A bulk submission is held back until the core has worked off the last one, because
 * a composite that ends in the segment that admitted it is never stored. What need not keep its order goes past.
 */
final class Inbox {
    /** How long a bulk submission waits for a busy core before it is admitted all the same. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final int COMMANDS_PER_TURN = 1024;
    private static final int ANY_ORDER = -1;

    private record Command(int batches, Consumer<Core> action) {}

    private final Queue<Command> incoming = new ConcurrentLinkedQueue<>();
    private final Queue<Consumer<Core>> urgent = new ConcurrentLinkedQueue<>();
    private final Deque<Command> held = new ArrayDeque<>();
    private boolean bulkInHand;
    private long bulkSince;

    void add(Consumer<Core> action) {
        incoming.add(new Command(ANY_ORDER, action));
    }

    /** Adds a worker's news, which frees capacity and so must not queue behind a flood of input. */
    void addFirst(Consumer<Core> action) {
        urgent.add(action);
    }

    void addInOrder(int batches, Consumer<Core> action) {
        incoming.add(new Command(batches, action));
    }

    /** Runs one turn's commands. */
    void deliver(Core core, long now) {
        for (Consumer<Core> action = urgent.poll(); action != null; action = urgent.poll()) {
            action.accept(core);
        }
        int left = COMMANDS_PER_TURN;
        while (left > 0 && !held.isEmpty() && mayRun(held.element(), now)) {
            run(held.remove(), core, now);
            left--;
        }
        for (; left > 0; left--) {
            Command command = incoming.poll();
            if (command == null) {
                return;
            }
            if (command.batches() == ANY_ORDER || (held.isEmpty() && mayRun(command, now))) {
                run(command, core, now);
            } else {
                held.add(command);
            }
        }
    }

    private boolean mayRun(Command command, long now) {
        return command.batches() <= 1 || !bulkInHand || now - bulkSince > PATIENCE_NANOS;
    }

    private void run(Command command, Core core, long now) {
        if (command.batches() > 1) {
            bulkInHand = true;
            bulkSince = now;
        }
        command.action().accept(core);
    }

    /** The core has nothing that it could run now. */
    void workedOff() {
        bulkInHand = false;
    }

    boolean isBulkInHand() {
        return bulkInHand;
    }

    boolean isEmpty() {
        return urgent.isEmpty() && held.isEmpty() && incoming.isEmpty();
    }
}
