package dev.weir.gateway.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.topology.Entry;
import org.jspecify.annotations.Nullable;

/** An entry, encoded once for all of its readers. It belongs to the event loop. */
public final class Frame {
    private final long position;
    private final String text;
    private byte @Nullable [] bytes;

    Frame(Entry entry) {
        position = entry.position();
        text = Entries.write(entry);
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
