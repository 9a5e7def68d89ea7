package dev.weir.gateway.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.gateway.policy.Keyset;
import dev.weir.topology.Entry;
import org.jspecify.annotations.Nullable;

/** An entry, encoded once for all of its readers. It belongs to the event loop. */
public final class Frame {
    private final long position;
    private final Keyset keys;
    private final String text;
    private final String unencrypted;
    private byte @Nullable [] bytes;

    Frame(Entry entry, Keyset keys) {
        this.keys = keys;
        position = entry.position();
        text = Entries.write(keys.encrypt(entry));
        unencrypted = keys.equals(Keyset.NONE) ? text : entry.item().json();
    }

    /** Whether its item has a text in its JSON, as it was before any encryption. */
    public boolean holds(String json) {
        return unencrypted.contains(json);
    }

    boolean isEncryptedBy(Keyset current) {
        return keys.equals(current);
    }

    public long position() {
        return position;
    }

    /** As {@link Entries#write} spells it. */
    public String text() {
        return text;
    }

    /** The text in UTF-8. The array is shared, so leave it as it is. */
    public byte[] bytes() {
        if (bytes == null) {
            bytes = text.getBytes(UTF_8);
        }
        return bytes;
    }
}
