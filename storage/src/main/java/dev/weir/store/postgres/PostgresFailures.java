package dev.weir.store.postgres;

import dev.weir.WeirException;
import dev.weir.store.StoreErrors;
import dev.weir.store.sql.CauseChain;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Sorts PostgreSQL's failures by their SQL states, and turns them into one sentence. */
final class PostgresFailures {
    static final String READ_ONLY = "25006";

    private static final Set<String> DISK_FULL = Set.of("53100");

    /** A corrupt page or index, a missing file, table or column. */
    private static final Set<String> DAMAGED = Set.of("XX001", "XX002", "58P01", "42P01", "42703");

    /** The connection broke, or the server ended the session, is stopping or starting, or has no room for it. */
    private static final List<String> CUT_OFF = List.of("08", "57P", "25P03", "53300");

    /** The server ended a session that sat idle for too long, outside a transaction or inside one. */
    private static final Set<String> SILENT = Set.of("57P05", "25P03");

    /** The server does not take the connection as it was asked for: it lacks a password or a certificate, say. */
    private static final Set<String> REJECTED = Set.of("08004");

    private PostgresFailures() {}

    static boolean isCutOff(Throwable failure) {
        return states(failure).anyMatch(state -> CUT_OFF.stream().anyMatch(state::startsWith))
                && states(failure).noneMatch(REJECTED::contains);
    }

    /** As in the middle of a failover, when the address leads to a replica for a while. */
    static boolean isReadOnly(Throwable failure) {
        return states(failure).anyMatch(READ_ONLY::equals);
    }

    static boolean isMissingTable(Throwable failure) {
        return states(failure).anyMatch("42P01"::equals);
    }

    /** Whether the server may well serve later. */
    static boolean isOutage(Throwable failure) {
        return isCutOff(failure) || isReadOnly(failure) || failure instanceof SQLTimeoutException;
    }

    static WeirException explain(String store, String done, Throwable failure) {
        List<Throwable> causes = CauseChain.of(failure);
        for (Throwable cause : causes) {
            if (cause instanceof WeirException explained) {
                return explained;
            }
        }
        String cannot = store + " cannot be " + done;
        if (states(failure).anyMatch(DISK_FULL::contains)) {
            return new WeirException(
                    cannot + " because the server's disk is full; it can be opened once there is room.", failure);
        }
        String reason = reason(causes);
        if (states(failure).anyMatch(DAMAGED::contains)) {
            return new WeirException(StoreErrors.damageSentence(store, reason), failure);
        }
        if (states(failure).anyMatch(SILENT::contains)) {
            return new WeirException(
                    cannot + " because its session was idle for too long, as in a pause of this process (" + reason
                            + "); it can be opened again.",
                    failure);
        }
        if (isCutOff(failure)) {
            return new WeirException(
                    cannot + " because PostgreSQL does not answer (" + reason + "); it can be opened once it does.",
                    failure);
        }
        return new WeirException(cannot + ": " + reason + ".", failure);
    }

    private static Stream<String> states(Throwable failure) {
        return CauseChain.of(failure).stream()
                .filter(SQLException.class::isInstance)
                .map(cause -> String.valueOf(((SQLException) cause).getSQLState()));
    }

    /** The innermost cause, since the message of a batch repeats its statement. */
    private static String reason(List<Throwable> causes) {
        Throwable cause = causes.get(causes.size() - 1);
        if (cause instanceof SocketTimeoutException) {
            return "its reply timed out";
        }
        if (cause.getMessage() == null) {
            return isCutOff(causes.get(0)) ? "the connection was closed" : cause.toString();
        }
        if (cause instanceof UnknownHostException) {
            return "unknown host " + cause.getMessage();
        }
        return cause.getMessage().replaceFirst("^(ERROR|FATAL|PANIC): ", "").split("\\R|\\.(\\s|$)", 2)[0];
    }
}
