package dev.weir.xa;

import java.sql.SQLException;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** Puts drivers' failures into words. An {@link XAException} often has none but its cause's. */
final class XaErrors {
    static final System.Logger LOG = System.getLogger("dev.weir");

    private XaErrors() {}

    static SQLException failure(String database, String what, Exception cause) {
        SQLException sql = firstSql(cause);
        return new SQLException(
                "Database \"" + database + "\" " + what + ": " + words(sql == null ? cause : sql),
                sql == null ? null : sql.getSQLState(),
                cause);
    }

    private static @Nullable SQLException firstSql(Exception failure) {
        Throwable found = failure instanceof XAException ? failure.getCause() : failure;
        return found instanceof SQLException sql ? sql : null;
    }

    private static String words(Exception failure) {
        if (failure.getMessage() != null) {
            return failure.getMessage();
        }
        return failure instanceof XAException xa ? "XA error " + xa.errorCode : failure.toString();
    }

    static boolean isRolledBack(int code) {
        return code >= XAException.XA_RBBASE && code <= XAException.XA_RBEND;
    }

    static boolean isHeuristic(int code) {
        return code >= XAException.XA_HEURMIX && code <= XAException.XA_HEURHAZ;
    }
}
