package dev.weir.scripts.js;

import static java.util.Objects.requireNonNull;

import dev.weir.scripts.ScriptFault;
import dev.weir.topology.Json;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.jspecify.annotations.Nullable;

/**
 * One loaded copy of a script, for one thread at a time. Promises settle before a call into it returns, so they are part
 * of that call's turn and of its time.
 */
final class Sandbox implements AutoCloseable {
    static final String SCRIPT = "script";

    private final JsScript script;
    private final Context context = Graal.context();
    private final Value shim;
    private final Value item;
    private final Value flush;
    private @Nullable Turn turn;
    private boolean takesItems;
    private boolean isStopped;

    /** Runs the script's top level. */
    Sandbox(JsScript script, Turn loading) {
        this.script = script;
        this.shim = context.eval(Graal.SHIM).execute(host());
        this.item = shim.getMember("item");
        this.flush = shim.getMember("flush");
        try {
            run(loading, () -> context.eval(Graal.source(SCRIPT, script.code())));
            run(loading, () -> takesItems = shim.invokeMember("loaded").asBoolean());
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    void item(Turn turn, String json, String input, long millis) {
        run(turn, () -> item.executeVoid(json, input, (double) millis));
    }

    void timer(Turn turn, long id, String call) {
        run(turn, () -> shim.invokeMember("timer", (double) id, call));
    }

    void finish(Turn turn) {
        run(turn, () -> shim.invokeMember("finish"));
    }

    boolean takesItems() {
        return takesItems;
    }

    /** Whether the watchdog has ended it. */
    boolean isStopped() {
        return isStopped;
    }

    @Override
    public void close() {
        context.close(true);
    }

    private void run(Turn current, Runnable entry) {
        turn = current;
        Watchdog.Watch watch = Watchdog.watch(script.timeLimit(), this::close);
        RuntimeException failure = null;
        PolyglotException cause = null;
        try {
            entry.run();
            if (current.hasRead()) {
                flush.executeVoid();
            }
        } catch (PolyglotException thrown) {
            cause = thrown;
            failure = thrown.isCancelled() ? thrown : Faults.explain(thrown, this::names);
        } catch (RuntimeException thrown) {
            failure = thrown;
        } finally {
            turn = null;
            isStopped = !watch.end();
        }
        if (isStopped) {
            throw new ScriptFault(Faults.place(cause) + "the script ran past its time limit of "
                    + script.timeLimit().toMillis() + " ms, and was stopped.");
        }
        if (failure != null) {
            throw failure;
        }
    }

    private List<String> names(boolean ofK) {
        Object names = Json.parse(shim.invokeMember("names", ofK).asString());
        return names instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of();
    }

    /** The functions that k.js lists. The script never holds them. */
    private ProxyObject host() {
        return ProxyObject.fromMap(Map.of(
                "send", action((turn, given) -> turn.send(given[0].asString(), given[1].asString())),
                "now", query((turn, given) -> (double) turn.now()),
                "read", query((turn, given) -> turn.read(given[0].asString())),
                "write", action((turn, given) -> turn.write(given[0].asString(), given[1].asString())),
                "keys", query((turn, given) -> turn.keys()),
                "store", action((turn, given) -> turn.store(given[0].asString(), given[1].asString())),
                "fetch", query((turn, given) -> turn.fetch(given[0].asString(), given[1].asDouble())),
                "nextTimer", query((turn, given) -> (double) turn.nextTimer()),
                "schedule",
                        action((turn, given) -> turn.schedule(
                                given[0].asLong(), given[1].asDouble(), given[2].asBoolean(), given[3].asString())),
                "cancel", action((turn, given) -> turn.cancel(given[0].asLong()))));
    }

    private ProxyExecutable action(BiConsumer<Turn, Value[]> action) {
        return query((current, given) -> {
            action.accept(current, given);
            return true;
        });
    }

    private ProxyExecutable query(BiFunction<Turn, Value[], @Nullable Object> query) {
        return given -> query.apply(requireNonNull(turn), given);
    }
}
