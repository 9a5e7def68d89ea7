package dev.weir.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Type;
import java.net.URI;
import org.junit.jupiter.api.Test;

class TextFormTest {
    @Test
    void aClassStoredAsTextComesBackEqualAndIsNeverCopied() {
        Codec<URI> codec = Codec.of(Type.asText(URI.class, URI::toString, URI::create));
        URI value = URI.create("weir://localhost/light");

        assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
        assertThat(codec.copy(value)).isSameAs(value);
    }
}
