package dev.weir.gateway.client;

import dev.weir.WeirException;
import dev.weir.gateway.policy.KeyFollower;
import dev.weir.topology.Item;

/** Decrypts the items of one stream, whichever protocol brought them. It follows rotations. Not thread-safe. */
public sealed interface Decrypter permits KeyFollower {
    /**
     * The item in plain text. One that was never encrypted comes back as it is.
     *
     * @throws WeirException if it has been altered, or its key is no longer given out
     */
    Item decrypt(Item item);
}
