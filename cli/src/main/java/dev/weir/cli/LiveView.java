package dev.weir.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Redraws some lines in place, ten times a second. Each write leaves the terminal's modes as it found them, so not even
 * a kill spoils it.
 */
final class LiveView implements AutoCloseable {
    private static final long MILLIS_BETWEEN_FRAMES = 100;
    private static final String NO_WRAP = "\u001b[?7l";
    private static final String WRAP = "\u001b[?7h";
    private static final String CLEAR_LINE = "\u001b[2K";
    private static final String CLEAR_BELOW = "\u001b[J";

    private final PrintWriter out;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private int linesShown;
    private boolean closed;

    private LiveView(PrintWriter out) {
        this.out = out;
    }

    /** If a frame cannot be made, drawing stops: the command meets the same failure, and reports it. */
    static LiveView start(PrintWriter out, Supplier<List<String>> frames) {
        LiveView view = new LiveView(out);
        ScheduledFuture<?> unused = view.thread.scheduleWithFixedDelay(
                () -> view.draw(frames.get()), 0, MILLIS_BETWEEN_FRAMES, TimeUnit.MILLISECONDS);
        return view;
    }

    /** Makes way for the final result; after an interrupt there is none, and the last frame stays. */
    @Override
    public synchronized void close() {
        thread.shutdown();
        if (Cleanup.isExiting()) {
            out.println();
        } else {
            draw(List.of());
        }
        closed = true;
    }

    private synchronized void draw(List<String> lines) {
        if (closed) {
            return;
        }
        StringBuilder frame = new StringBuilder(NO_WRAP).append('\r');
        if (linesShown > 0) {
            frame.append("\u001b[").append(linesShown).append('A');
        }
        lines.forEach(line -> frame.append(CLEAR_LINE).append(line).append('\n'));
        out.print(frame.append(CLEAR_BELOW).append(WRAP));
        out.flush();
        linesShown = lines.size();
    }
}
