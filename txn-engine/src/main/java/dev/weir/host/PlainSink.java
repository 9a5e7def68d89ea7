package dev.weir.host;

import dev.weir.engine.Output;
import dev.weir.engine.Subscriber;
import java.util.List;

/** A subscriber whose position the engine keeps, a little behind what it has taken: so, at least once. */
final class PlainSink<T> implements Sink<T> {
    private final Host host;
    private final Questions questions;
    private final String name;
    private final String stream;
    private final Subscriber<T> subscriber;
    private long position;
    private long saved;

    PlainSink(Host host, Questions questions, String name, String stream, Subscriber<T> subscriber) {
        this.host = host;
        this.questions = questions;
        this.name = name;
        this.stream = stream;
        this.subscriber = subscriber;
    }

    @Override
    public long open(long start) {
        position = questions.ask(core -> {
            Long known = core.outputs().position(name, stream);
            if (known == null) {
                core.outputs().setPosition(name, stream, start);
            }
            return known == null ? start : known;
        });
        saved = position;
        return position;
    }

    @Override
    public void take(List<Output<T>> outputs, long through) throws Exception {
        for (Output<T> output : outputs) {
            subscriber.accept(output);
        }
        position = through;
    }

    @Override
    public int appetite() {
        return 1;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void save() {
        long reached = position;
        if (reached != saved) {
            saved = reached;
            host.send(core -> core.outputs().setPosition(name, stream, reached));
        }
    }
}
