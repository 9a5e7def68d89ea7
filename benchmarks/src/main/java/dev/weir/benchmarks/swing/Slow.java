package dev.weir.benchmarks.swing;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.OperatorType;
import dev.weir.topology.Parameters;
import dev.weir.topology.Step;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An operator that takes a while over each item, and notes which threads ran it. */
final class Slow implements OperatorType, Operator {
    static final int MILLIS = 20;

    private final Set<Thread> workers = ConcurrentHashMap.newKeySet();

    /** How many of the threads that ever ran it still exist. */
    long liveWorkers() {
        return workers.stream().filter(Thread::isAlive).count();
    }

    @Override
    public String name() {
        return "slow";
    }

    @Override
    public String description() {
        return "Passes each item on, after a while.";
    }

    @Override
    public Operator create(String node, Parameters parameters) {
        return this;
    }

    @Override
    public boolean isStateless() {
        return true;
    }

    @Override
    public void work(Step step, String input, Item item) throws InterruptedException {
        workers.add(Thread.currentThread());
        Thread.sleep(MILLIS);
        step.send(item);
    }
}
