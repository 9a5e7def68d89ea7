package dev.weir.gateway.routes;

import dev.weir.gateway.http.Request;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises this server's own streams among URIs. */
final class StreamNames {
    private static final Pattern ON_LOOPBACK = Pattern.compile(
            "(?:weir|dioptase)://(?:localhost|127\\.0\\.0\\.1)(?::(\\d{1,5}))?/(.+)", Pattern.CASE_INSENSITIVE);

    private StreamNames() {}

    /** The bare name, if a URI leads back here, so that the server does not fetch a stream from itself. */
    static String shortest(String stream, Request request) {
        Matcher uri = ON_LOOPBACK.matcher(stream);
        boolean isOwn = uri.matches()
                && (uri.group(1) == null
                        || Integer.parseInt(uri.group(1))
                                == request.http().localAddress().port());
        return isOwn ? uri.group(2) : stream;
    }
}
