package dev.weir.xa;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.arjuna.coordinator.ActionManager;
import com.arjuna.ats.arjuna.coordinator.AddOutcome;
import com.arjuna.ats.arjuna.coordinator.BasicAction;
import com.arjuna.ats.arjuna.coordinator.TwoPhaseOutcome;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.objectstore.ParticipantStore;
import com.arjuna.ats.internal.arjuna.objectstore.VolatileStore;
import com.arjuna.common.util.propertyservice.PropertiesFactory;
import java.sql.SQLException;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Narayana's two-phase protocol, stopped between the phases for the journal to decide.
 *
 * <p>It builds on Narayana's core and not on its JTA layer. That layer keeps a log of its own, which would be a second
 * sync and a second authority, and its recovery is one for the whole JVM. It also takes {@code XAER_RMERR} from a commit
 * for a rollback and then rolls back the other branches, though the journal has decided. This action has no log and
 * makes its own ids, so the object store, process id and node name of a host's Narayana are never touched.
 */
final class SubordinateAction extends BasicAction {
    private static final long ORIGIN = UUID.randomUUID().getLeastSignificantBits();
    private static final AtomicLong IDS = new AtomicLong();

    private SubordinateAction() {
        super(nextId());
        // Or else the last branch would be committed in one phase when those before it only read.
        subordinate = true;
    }

    /**
     * Narayana reads this setting once for the JVM, at its first transaction. The status manager listens on a socket
     * and makes a directory, for recovery by another process. A host that has configured it keeps its choice.
     */
    static void turnOffStatusManager() {
        if (PropertiesFactory.getDefaultProperties().stringPropertyNames().stream()
                .noneMatch(name -> name.endsWith("transactionStatusManagerEnable"))) {
            arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        }
    }

    /** Rising, since participants are taken in the order of their ids. */
    private static Uid nextId() {
        return new Uid(new long[] {ORIGIN, IDS.incrementAndGet()}, 0, 0, 0);
    }

    static SubordinateAction of(Collection<Branch> branches) throws SQLException {
        SubordinateAction action = new SubordinateAction();
        action.Begin(null);
        for (Branch branch : branches) {
            if (action.add(new Participant(nextId(), branch)) != AddOutcome.AR_ADDED) {
                action.Abort();
                throw new SQLException("Narayana takes no transactions: something in this JVM has disabled it.");
            }
        }
        return action;
    }

    /** Says whether every branch can commit. Either way, {@link #finish} must follow. */
    boolean vote() {
        return prepare(true) != TwoPhaseOutcome.PREPARE_NOTOK;
    }

    void finish(boolean commit) {
        if (commit) {
            phase2Commit(true);
        } else {
            phase2Abort(true);
        }
    }

    /** Takes an action that will never finish off Narayana's list for the JVM. */
    void disown() {
        ActionManager.manager().remove(get_uid());
    }

    /** Narayana insists on a store, though nothing is written to it. */
    @Override
    public ParticipantStore getStore() {
        try {
            return new VolatileStore(new ObjectStoreEnvironmentBean());
        } catch (ObjectStoreException e) {
            throw new IllegalStateException(e);
        }
    }
}
