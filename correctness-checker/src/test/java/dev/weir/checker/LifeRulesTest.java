package dev.weir.checker;

import static dev.weir.checker.Script.diamond;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifeRulesTest {
    private static final String JOIN = "'joins':{'d':['b','c']}";

    private static Script started(String... fields) {
        return diamond("none", fields).admit("1", "a");
    }

    private static Script withOptionalB() {
        return diamond("none").admit("1", "a", "'required':['a']").commit("1", "a b");
    }

    private static Script oneUnit() {
        return new Script()
                .line("{'event':'composition','units':[{'name':'u','order':'none','programs':['p','q','r']}],"
                        + "'triggers':{'p':['q','r']},'after':[['q','r']]}")
                .admit("1", "p");
    }

    @Test
    void onlyWhatItsOwnCompositeTriggeredEarlierMayRun() {
        started().commit("1", "b").assertBreaks("prefix [1, 2]");
        started().admit("2", "b").commit("1", "b").assertBreaks("prefix [1, 3]");
        oneUnit().commitAll("1", "u", "p", "q").assertBreaks("prefix [1, 2]");
        oneUnit().commitAll("1", "u", "p q q", "q", "q").assertCorrect();
        oneUnit().commitAll("1", "u", "p q q", "q").assertCorrect();
    }

    @Test
    void aJoinNeedsEveryOneOfItsSources() {
        started(JOIN).commit("1", "a b").commit("1", "b d d").commit("1", "d").assertBreaks("prefix [3, 4]");
        started(JOIN)
                .commit("1", "a b c")
                .commit("1", "b d")
                .commit("1", "c d")
                .commit("1", "d")
                .assertCorrect();
        started(JOIN)
                .commit("1", "a b")
                .commit("1", "b d")
                .end("1", "completed")
                .assertCorrect();
    }

    @Test
    void aProgramTriggersOnlyItsOwnSet() {
        started().commit("1", "a d").assertBreaks("undeclared-trigger [2]");
        started().commit("1", "a stranger").assertBreaks("undeclared-trigger [2]");
        diamond("none").admit("1", "d").commit("1", "d b").assertBreaks("undeclared-trigger [2]");
    }

    @Test
    void aUnitCommitsOnceAndNotAfterGivingUp() {
        started().commit("1", "a").commit("1", "a").assertBreaks("atomicity [2, 3]");
        started().fail("1", "a").commit("1", "a").assertBreaks("atomicity [2, 3]");
        withOptionalB().shed("1", "b").commit("1", "b").assertBreaks("atomicity [3, 4]");
    }

    @Test
    void aUnitCommitsAllOfItsTriggeredProgramsAndNoOthers() {
        oneUnit().commitAll("1", "u", "p q r", "q").assertBreaks("atomicity [2]");
        started().commitAll("1", "a").assertBreaks("atomicity [1, 2]");
        started().commitAll("1", "a", "a b", "b").assertBreaks("atomicity [2]");
        started()
                .commit("1", "a b c")
                .commit("1", "b d")
                .commit("1", "d")
                .commit("1", "c d")
                .assertBreaks("atomicity [4, 5]", "transaction-order [4, 5]");
    }

    @Test
    void programsRunInTheOrderOfTheGraph() {
        oneUnit().commitAll("1", "u", "p q r", "r", "q").assertBreaks("transaction-order [2]");
        oneUnit().commitAll("1", "u", "p q q r", "q", "r", "q").assertBreaks("transaction-order [2]");
        diamond("none").admit("1", "a d").commit("1", "d").commit("1", "a").assertBreaks("transaction-order [2, 3]");
        started("'after':[['b','c']]")
                .commit("1", "a b c")
                .commit("1", "c")
                .commit("1", "b")
                .assertBreaks("transaction-order [3, 4]");
        started().commit("1", "a b c").commit("1", "c").commit("1", "b").assertCorrect();
    }

    @Test
    void nothingCommitsAfterTheEndOrARollback() {
        started().rollback("1").commit("1", "a").assertBreaks("completion [2, 3]");
        started().end("1", "completed").commit("1", "a").assertBreaks("completion [1, 2]", "completion [2, 3]");
    }

    @Test
    void onlyOptionalUnitsAreShed() {
        started().shed("1", "a").assertBreaks("completion [1, 2]");
        withOptionalB().shed("1", "b").end("1", "partial").assertCorrect();
        diamond("none")
                .admit("1", "a", "'required':[]")
                .shed("1", "a")
                .end("1", "shed")
                .assertCorrect();
    }

    @Test
    void theOutcomeMustBeBorneOut() {
        withOptionalB().shed("1", "b").end("1", "completed").assertBreaks("completion [2, 3, 4]");
        withOptionalB().end("1", "partial").assertBreaks("completion [2, 3]");
        withOptionalB().fail("1", "b").end("1", "partial").assertCorrect();
        withOptionalB().shed("1", "b").end("1", "shed").assertBreaks("completion [2, 4]");
        started().fail("1", "a").end("1", "partial").assertBreaks("completion [1, 2, 3]");
        started().fail("1", "a").end("1", "shed").assertBreaks("completion [1, 2, 3]");
        started().end("1", "rolled-back").assertBreaks("completion [1, 2]");
        started().commit("1", "a").rollback("1").end("1", "rolled-back").assertBreaks("completion [2, 3, 4]");
        started().commit("1", "a").rollback("1").end("1", "completed").assertBreaks("completion [3, 4]");
        started()
                .commit("1", "a b")
                .rollback("1")
                .compensate("1", "a")
                .end("1", "rolled-back")
                .assertCorrect();
    }

    @Test
    void aFinishedRunLeavesNoCompositeOrRollbackOpen() {
        Script script = started().commit("1", "a");
        script.assertCorrect();
        assertThat(script.violations(Checker.Option.FINISHED)).containsExactly("completion [1, 2]");
        assertThat(script.end("1", "completed").violations(Checker.Option.FINISHED))
                .isEmpty();
        assertThat(script.rollback("1").violations(Checker.Option.FINISHED)).containsExactly("completion [4]");
        script.compensate("1", "a").end("1", "rolled-back");
        assertThat(script.violations(Checker.Option.FINISHED)).isEmpty();
    }

    @Test
    void onlyACommittedUnitIsCompensatedOnceAfterARollback() {
        started().commit("1", "a").compensate("1", "a").assertBreaks("compensation [2, 3]");
        started().rollback("1").compensate("1", "a").assertBreaks("compensation [3]");
        started()
                .commit("1", "a")
                .rollback("1")
                .compensate("1", "a")
                .compensate("1", "a")
                .assertBreaks("compensation [4, 5]");
    }

    private static Script undone(String units, String... fields) {
        Script script = started(fields)
                .commit("1", "a b c")
                .commit("1", "b d")
                .commit("1", "c")
                .commit("1", "d")
                .rollback("1");
        units.chars().forEach(unit -> script.compensate("1", Character.toString(unit)));
        return script;
    }

    @Test
    void compensationRunsBackwardUnlessAnOrderIsDeclared() {
        undone("dbca").assertCorrect();
        undone("dcba").assertCorrect();
        undone("bdca").assertBreaks("compensation-order [7, 8]");
        undone("ad").assertBreaks("compensation-order [7, 8]");
        undone("abcd", "'undo':[]").assertCorrect();
        undone("abdc", "'undo':[['a','b']]").assertCorrect();
        undone("ca", "'undo':[['a','b'],['b','c']]").assertBreaks("compensation-order [7, 8]");
    }

    @Test
    void aControlOrderBindsOnlyIfItWasInForceForBothEvents() {
        String after = "'after':[['b','c']]";
        started()
                .commit("1", "a b c")
                .commit("1", "c")
                .composition("none", after)
                .commit("1", "b")
                .assertCorrect();
        started(after)
                .commit("1", "a b c")
                .commit("1", "c")
                .composition("none")
                .commit("1", "b")
                .assertCorrect();
        started(after)
                .commit("1", "a b c")
                .commit("1", "c")
                .composition("key", after)
                .commit("1", "b")
                .assertBreaks("transaction-order [3, 4]");
    }

    @Test
    void aDroppedUnitStaysKnownAndAMovedProgramIsDueInItsNewUnit() {
        String merged = "{'event':'composition','units':[{'name':'u','order':'none','programs':['b','c']}]}";
        started()
                .commit("1", "a b")
                .line(merged)
                .commitAll("1", "u", "b")
                .end("1", "completed")
                .rollback("1")
                .compensate("1", "u")
                .compensate("1", "a")
                .end("1", "rolled-back")
                .assertCorrect();
        started().commit("1", "a b").line(merged).end("1", "completed").assertBreaks("completion [2, 3]");
    }

    @Test
    void aFloodOfOneRuleIsCappedAndHidesNoOther() {
        Script script = diamond("none");
        IntStream.range(0, 25).forEach(id -> script.admit("n" + id, "a").commit("n" + id, "b"));
        Verdict verdict = script.compensate("n0", "b").check();
        assertThat(verdict.violations())
                .hasSize(11)
                .last()
                .extracting(Violation::rule)
                .isEqualTo(Rule.COMPENSATION);
        assertThat(verdict.omitted()).isEqualTo(15);
        assertThat(verdict.toString()).contains("26 violations", "Not shown: 15 more violations");
    }
}
