package dev.weir.gateway.devices;

import dev.weir.gateway.http.Request;

/**
 * Who publishes or subscribes.
 *
 * @param name what the protocol calls the client
 * @param token the credential that it showed, or empty
 */
public record Caller(String protocol, String name, String token) {
    public static Caller of(Request request) {
        return new Caller("http", String.valueOf(request.http().remoteAddress()), request.header("Authorization"));
    }

    @Override
    public String toString() {
        return protocol + " " + name;
    }
}
