package dev.weir.topology.server;

import dev.weir.Tx;
import dev.weir.topology.Extension;

/**
 * Streams that are an extension's own. One can be followed, but the platform neither lists it nor tells of its growth,
 * and takes no publication or binding for it. The extension bounds how many there are. Every outlet has them.
 */
public interface PrivateStreams extends Extension.Outlet {
    /** Begins the name of each. */
    String PREFIX = "$private/";

    /** Forgets one that nobody reads. Its name must not be used again. */
    void remove(Tx tx, String stream);
}
