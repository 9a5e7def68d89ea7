package dev.weir.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.topology.Json;
import dev.weir.topology.TopologyException;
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
import org.jspecify.annotations.Nullable;

/** Reads named values from a query, a form, a multipart body or a JSON object. Nothing touches the disk. */
final class Forms {
    static final int MAX_FIELDS = 1_000;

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
    record Part(String name, byte[] bytes) {}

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
            return parts(contentType, body).stream()
                    .map(part -> new Field(part.name(), new String(part.bytes(), UTF_8), true))
                    .toList();
        }
        String text = new String(body, UTF_8);
        if (!text.stripLeading().startsWith("{")) {
            return ofQuery(text.stripTrailing());
        }
        List<Field> fields = new ArrayList<>();
        Json.parseObject(text).forEach((name, value) -> fields.add(new Field(name, value, false)));
        return bounded(fields);
    }

    static boolean isMultipart(String contentType) {
        return contentType.toLowerCase(Locale.ROOT).startsWith("multipart/form-data");
    }

    static List<Part> parts(String contentType, byte[] body) {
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
        } catch (DecoderException | IOException malformed) {
            throw new Rejection(400, "The multipart body is malformed, or has more than 1,000 parts.");
        } finally {
            if (decoder != null) {
                decoder.destroy();
            }
        }
    }

    private static List<Field> bounded(List<Field> fields) {
        if (fields.size() > MAX_FIELDS) {
            throw new Rejection(413, "There are more than 1,000 parameters.");
        }
        return fields;
    }
}
