package dev.weir.xa;

import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.coordinator.AbstractRecord;
import com.arjuna.ats.arjuna.coordinator.RecordType;
import com.arjuna.ats.arjuna.coordinator.TwoPhaseOutcome;

/**
 * A branch as Narayana sees it. It is never nested, merged or logged. So Narayana is not told of a failed second phase,
 * which it would log for a recovery of its own: the branch stays unsettled, and its transaction tries again.
 */
final class Participant extends AbstractRecord {
    private final Branch branch;

    Participant(Uid id, Branch branch) {
        super(id);
        this.branch = branch;
    }

    @Override
    public int topLevelPrepare() {
        if (!branch.prepare()) {
            return TwoPhaseOutcome.PREPARE_NOTOK;
        }
        return branch.isSettled() ? TwoPhaseOutcome.PREPARE_READONLY : TwoPhaseOutcome.PREPARE_OK;
    }

    @Override
    public int topLevelCommit() {
        branch.settle(true);
        return TwoPhaseOutcome.FINISH_OK;
    }

    @Override
    public int topLevelAbort() {
        branch.settle(false);
        return TwoPhaseOutcome.FINISH_OK;
    }

    @Override
    public int typeIs() {
        return RecordType.USER_DEF_FIRST0;
    }

    @Override
    public Object value() {
        return branch;
    }

    @Override
    public void setValue(Object value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int nestedPrepare() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int nestedCommit() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int nestedAbort() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void merge(AbstractRecord other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void alter(AbstractRecord other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean shouldAdd(AbstractRecord other) {
        return false;
    }

    @Override
    public boolean shouldAlter(AbstractRecord other) {
        return false;
    }

    @Override
    public boolean shouldMerge(AbstractRecord other) {
        return false;
    }

    @Override
    public boolean shouldReplace(AbstractRecord other) {
        return false;
    }
}
