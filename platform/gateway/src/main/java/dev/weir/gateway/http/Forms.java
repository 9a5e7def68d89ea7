package dev.weir.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.topology.TopologyException;
import dev.weir.topology.json.Json;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.codec.http.multipart.InterfaceHttpData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads named values from a query, a form, a multipart body or a JSON object. Nothing touches the disk. */
final class Forms {
    static final int MAX_FIELDS = 1_000;

    private static final Pattern BOUNDARY = Pattern.compile("; *boundary=\"?[^\\s\";]", Pattern.CASE_INSENSITIVE);
    private static final Pattern PAIR = Pattern.compile("[^&]+");

    /**
     * One value.
     *
     * @param isText whether it came in a form that has no types
     */
    record Field(String name, @Nullable Object value, boolean isText) {
        @Nullable
        Object typed() {
            try {
                return isText && value instanceof String text ? Json.parse(text) : value;
            } catch (TopologyException plainText) {
                return value;
            }
        }
    }

    /** One part of a multipart body. */
    @SuppressWarnings("ArrayRecordComponent") // A part is never compared.
    record Part(String name, byte[] bytes) {
        Field asField() {
            return new Field(name, new String(bytes, UTF_8).replaceFirst("^\ufeff", ""), true);
        }
    }

    private Forms() {}

    static List<Field> ofQuery(String query) {
        List<Field> fields = new ArrayList<>();
        try {
            // A semicolon is no separator: it begins a comment in DiSPL, and ends a statement in JavaScript.
            new QueryStringDecoder(query.replace("#", "%23"), UTF_8, false, MAX_FIELDS + 1, true)
                    .parameters()
                    .forEach((name, values) -> values.forEach(value -> fields.add(new Field(name, value, true))));
        } catch (IllegalArgumentException malformed) {
            throw new Rejection(400, "A % in the parameters is not followed by two hexadecimal digits; write %25.");
        }
        return bounded(fields);
    }

    /** Whatever begins with a brace is JSON, since curl calls every body a form unless it is told otherwise. */
    static List<Field> ofBody(String contentType, byte[] body) {
        if (isMultipart(contentType)) {
            return parts(contentType, body).stream().map(Part::asField).toList();
        }
        String text = new String(body, UTF_8);
        if (!text.stripLeading().startsWith("{")) {
            return ofQuery(PAIR.matcher(text.stripTrailing())
                    .replaceAll(pair -> Matcher.quoteReplacement(encoded(pair.group()))));
        }
        List<Field> fields = new ArrayList<>();
        Json.parseObject(text).forEach((name, value) -> fields.add(new Field(name, value, false)));
        return bounded(fields);
    }

    /** The one part that is not named after a parameter of the route. The others are added to the fields. */
    static byte[] upload(Route route, String contentType, byte[] body, List<Field> fields) {
        List<Part> files = new ArrayList<>();
        List<Part> parts = parts(contentType, body);
        for (Part part : parts) {
            if (parts.size() > 1
                    && route.parameters().stream().anyMatch(each -> each.name().equals(part.name()))) {
                fields.add(part.asField());
            } else {
                files.add(part);
            }
        }
        if (files.size() != 1) {
            throw new Rejection(
                    400, "A multipart body must have one part besides its parameters, but has " + files.size() + ".");
        }
        return files.get(0).bytes();
    }

    static boolean isMultipart(String contentType) {
        return contentType.toLowerCase(Locale.ROOT).startsWith("multipart/form-data");
    }

    static List<Part> parts(String contentType, byte[] body) {
        if (!BOUNDARY.matcher(contentType).find()) {
            throw new Rejection(
                    400, "The multipart content type names no boundary. With curl -F, leave the type to curl.");
        }
        FullHttpRequest request =
                new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(body));
        request.headers().set(HttpHeaderNames.CONTENT_TYPE, contentType);
        HttpPostMultipartRequestDecoder decoder = null;
        try {
            decoder = new HttpPostMultipartRequestDecoder(
                    new DefaultHttpDataFactory(false), request, UTF_8, MAX_FIELDS, -1);
            List<Part> parts = new ArrayList<>();
            for (InterfaceHttpData part : decoder.getBodyHttpDatas()) {
                parts.add(new Part(part.getName(), ((HttpData) part).get()));
            }
            if (decoder.currentPartialHttpData() != null) {
                throw new Rejection(400, "The multipart body ends in the middle of a part.");
            }
            return parts;
        } catch (DecoderException | IOException | IllegalArgumentException malformed) {
            throw new Rejection(400, "The multipart body is malformed, or has more than 1,000 parts.");
        } finally {
            if (decoder != null) {
                decoder.destroy();
            }
        }
    }

    /** No encoder leaves a space, so a pair that has one was sent as it was typed, and its + and % are a script's. */
    private static String encoded(String pair) {
        return pair.chars().anyMatch(Character::isWhitespace)
                ? pair.replace("%", "%25").replace("+", "%2B")
                : pair;
    }

    private static List<Field> bounded(List<Field> fields) {
        if (fields.size() > MAX_FIELDS) {
            throw new Rejection(413, "There are more than 1,000 parameters.");
        }
        return fields;
    }
}
