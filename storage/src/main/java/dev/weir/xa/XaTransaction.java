package dev.weir.xa;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL of one attempt. It costs nothing until a connection is asked for. */
public final class XaTransaction {
    private final XaCoordinator coordinator;
    private final String name;

    /** Guards itself and {@link #sealed}. It is never held across I/O, unlike this object's own lock. */
    private final Map<String, Branch> branches = new LinkedHashMap<>();

    private boolean sealed;
    private @Nullable SubordinateAction action;
    private boolean prepared;

    XaTransaction(XaCoordinator coordinator, String name) {
        this.coordinator = coordinator;
        this.name = name;
    }

    /** The same connection each time for one database. */
    public Connection connection(String database) throws SQLException {
        synchronized (branches) {
            if (sealed) {
                throw over();
            }
            if (branches.containsKey(database)) {
                return branches.get(database).connection;
            }
        }
        Branch branch = Branch.start(coordinator.database(database), name);
        synchronized (branches) {
            if (!sealed && !branches.containsKey(database) && coordinator.enter(name, this)) {
                branches.put(database, branch);
                return branch.connection;
            }
            sealed |= coordinator.isClosed();
        }
        branch.settle(false);
        return connection(database);
    }

    private static SQLException over() {
        return new SQLException("This call has returned or timed out, or its engine has closed.", "08003");
    }

    /** Takes the connections from the call, and gives it no more. */
    private List<Branch> seal() {
        synchronized (branches) {
            sealed = true;
            branches.values().forEach(Branch::revoke);
            return List.copyOf(branches.values());
        }
    }

    /** The first phase. Says whether anything now awaits {@link XaCoordinator#finish}; if it throws, nothing does. */
    public synchronized boolean prepare() throws SQLException {
        List<Branch> all = seal();
        if (all.isEmpty()) {
            return false;
        }
        try {
            if (all.stream().anyMatch(Branch::isSettled)) {
                throw over();
            }
            SubordinateAction voting = SubordinateAction.of(all);
            action = voting;
            boolean agreed = voting.vote();
            Optional<SQLException> failure = firstFailure(all);
            if (!agreed || failure.isPresent() || coordinator.isClosed()) {
                throw failure.orElseGet(XaTransaction::over);
            }
        } catch (SQLException | RuntimeException e) {
            abort();
            throw e;
        }
        prepared = !all.stream().allMatch(Branch::isSettled);
        if (!prepared) {
            finish(true);
        }
        return prepared;
    }

    private static Optional<SQLException> firstFailure(List<Branch> branches) {
        return branches.stream().map(Branch::failure).filter(Objects::nonNull).findFirst();
    }

    /** Rolls back, unless it has been prepared. A branch that cannot be reached is left to the sweep. */
    public synchronized void abort() {
        if (!prepared) {
            settle(false);
            coordinator.leave(name);
        }
    }

    /** Has another thread {@link #abort}, though the call may still be running. It does not block. */
    public void cancel() {
        if (!seal().isEmpty()) {
            coordinator.inBackground(this::abort);
        }
    }

    synchronized void finish(boolean commit) throws SQLException {
        List<Branch> left = settle(commit);
        if (!left.isEmpty()) {
            throw firstFailure(left).orElseThrow();
        }
        coordinator.leave(name);
    }

    /** Gives the branches that are still prepared. Narayana goes through the second phase once; retries are ours. */
    private List<Branch> settle(boolean commit) {
        List<Branch> all = seal();
        SubordinateAction unfinished = action;
        action = null;
        if (unfinished != null) {
            unfinished.finish(commit);
        } else {
            all.forEach(branch -> branch.settle(commit));
        }
        return all.stream().filter(branch -> !branch.isSettled()).toList();
    }

    /** The engine is closing. Whether a prepared transaction was decided, only the next open can tell. */
    synchronized void letGo() {
        abort();
        seal().forEach(Branch::disconnect);
        if (action != null) {
            action.disown();
        }
    }
}
