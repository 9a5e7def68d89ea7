package dev.weir.cli;

import dev.weir.gateway.changes.LiveChanges;
import dev.weir.topology.Placement;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(name = "place", description = "Moves a stateless node or a sensor of a running server to peers, or back.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PlaceCommand extends ChangeCommand {
    @Parameters(paramLabel = "ID", description = "The node.")
    String id;

    @Mixin
    PlacementOptions where = new PlacementOptions();

    @Option(names = "--here", description = "Runs it on the server again.")
    boolean here;

    @Override
    Map<String, @Nullable Object> change(LiveChanges client) {
        Optional<Placement> placement = where.placement();
        if (here == placement.isPresent()) {
            throw new ParameterException(
                    spec.commandLine(), "Give either --here, or some of --any-peer, --peer, --browser and --sensor.");
        }
        return client.place(id, placement.orElse(null));
    }

    @Override
    String describe(Map<String, @Nullable Object> reply) {
        String placed = "placed " + id + " on " + reply.get("runsOn");
        return "waiting".equals(reply.get("activity")) ? placed + ". " + reply.get("problem") : placed;
    }
}
