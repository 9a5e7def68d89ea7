package dev.weir.gateway.client;

import dev.weir.topology.TopologyException;

/**
 * What an owner can do. Each change blocks until it is durable and whoever has lost the right to read has been cut off,
 * and gives the policy as it then is. A refusal is a {@link TopologyException}.
 */
public interface StreamPolicies {
    StreamPolicy of(String stream);

    /** The stream need not exist yet. If it has no owner, the caller becomes that. */
    StreamPolicy protect(String stream, Protection protection);

    StreamPolicy grant(String stream, String subject);

    /** Also rotates the key. */
    StreamPolicy revoke(String stream, String subject);

    /** The former owner keeps no right. */
    StreamPolicy transfer(String stream, String owner);

    StreamPolicy rotate(String stream);

    /** What decrypts the stream's encrypted items. */
    Decrypter decrypter(String stream);
}
