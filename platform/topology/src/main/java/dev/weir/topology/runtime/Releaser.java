package dev.weir.topology.runtime;

import java.util.concurrent.CompletableFuture;

/** Hands waiting items back to the nodes of a topology that can take them again, oldest first. */
final class Releaser extends Pump {
    private static final int AT_ONCE = 500;

    private final Site site;
    private final String topology;
    private final Feed feed;

    Releaser(Site site, String topology, Feed feed) {
        super(site.threads);
        this.site = site;
        this.topology = topology;
        this.feed = feed;
    }

    @Override
    boolean move() {
        Circuit circuit = site.plan.circuits.get(topology);
        if (circuit == null) {
            return false;
        }
        boolean moved = false;
        for (Station station : circuit.stations.values()) {
            if (station.node.queued && !station.isHalted()) {
                release(circuit.ports, station.node);
                moved = true;
            }
        }
        feed.kickAll();
        return moved;
    }

    private void release(Ports ports, Node node) {
        CompletableFuture<?>[] released = new CompletableFuture<?>[(int) Math.min(AT_ONCE, node.waiting)];
        for (int i = 0; i < released.length; i++) {
            released[i] = ports.send(site.engine(), Ports.Command.of(Ports.Verb.RELEASE, node.id));
        }
        Threads.join(CompletableFuture.allOf(released));
        // Only now can no new item overtake one of those.
        Threads.join(ports.send(site.engine(), Ports.Command.of(Ports.Verb.REOPEN, node.id)));
    }

    @Override
    public String toString() {
        return "The release of waiting items in " + topology;
    }
}
