package dev.weir.gateway.devices;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.regex.Pattern;

/** How a device spells a message. */
enum Spelling {
    AUTO,
    /** With AUTO, an array of SenML's records is told from others only once it has been parsed. */
    JSON,
    SENML,
    FORM,
    CSV,
    NUMBER,
    TEXT;

    private static final Pattern FIRST_FIELD = Pattern.compile("[^\\s=&,;\"]+=");
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    /** The type of a form says nothing, since curl gives it to every body. */
    static Spelling ofType(String mediaType) {
        String type = mediaType.toLowerCase(Locale.ROOT);
        if (type.contains("senml+json") || type.contains("sensml+json")) {
            return SENML;
        }
        if (type.contains("json")) {
            return JSON;
        }
        return type.contains("csv") || type.contains("separated-values") ? CSV : AUTO;
    }

    static String text(byte[] payload) {
        String text = new String(payload, UTF_8);
        return (!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text).strip();
    }

    static Spelling ofText(String text) {
        if (text.startsWith("{") || text.startsWith("[")) {
            return JSON;
        }
        if (Cells.isBare(text)) {
            return NUMBER;
        }
        return text.indexOf('\n') < 0 && FIRST_FIELD.matcher(text).lookingAt() ? FORM : CSV;
    }
}
