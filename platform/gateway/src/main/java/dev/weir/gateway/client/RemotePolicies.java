package dev.weir.gateway.client;

import dev.weir.gateway.policy.KeyFollower;
import dev.weir.gateway.remote.ServerCalls;
import dev.weir.topology.Parameters;
import java.util.Map;

/** The policies of a server, by its services. */
record RemotePolicies(ServerCalls calls) implements StreamPolicies {
    @Override
    public StreamPolicy of(String stream) {
        return ask("/policy", Map.of("stream", stream));
    }

    @Override
    public StreamPolicy protect(String stream, Protection protection) {
        return ask("/policy/protect", Map.of("stream", stream, "as", protection.toString()));
    }

    @Override
    public StreamPolicy grant(String stream, String subject) {
        return ask("/policy/grant", Map.of("stream", stream, "subject", subject));
    }

    @Override
    public StreamPolicy revoke(String stream, String subject) {
        return ask("/policy/revoke", Map.of("stream", stream, "subject", subject));
    }

    @Override
    public StreamPolicy transfer(String stream, String owner) {
        return ask("/policy/transfer", Map.of("stream", stream, "subject", owner));
    }

    @Override
    public StreamPolicy rotate(String stream) {
        return ask("/policy/rotate", Map.of("stream", stream));
    }

    @Override
    public Decrypter decrypter(String stream) {
        return new KeyFollower(() -> calls.post("/policy/keys", Map.of("stream", stream)));
    }

    private StreamPolicy ask(String path, Map<String, ?> parameters) {
        return StreamPolicy.read(new Parameters("The answer", calls.post(path, parameters)));
    }
}
