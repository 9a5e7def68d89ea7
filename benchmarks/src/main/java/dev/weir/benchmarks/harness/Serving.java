package dev.weir.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;

/** How a server that a peer needs speaks to the harness, and how the peer finds it. */
public final class Serving {
    /** In the environment, since an address may hold a password. */
    static final String ADDRESS = "BENCHMARK_SERVER";

    private Serving() {}

    /** Says that the server is ready, and returns when the harness is done with it or has died. */
    public static void until(String address) throws IOException {
        System.out.println(address);
        System.in.transferTo(OutputStream.nullOutputStream());
    }

    public static String address() {
        return requireNonNull(System.getenv(ADDRESS), ADDRESS + " does not say where the server is.");
    }
}
