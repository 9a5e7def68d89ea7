package dev.weir.assistedliving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Status;
import dev.weir.assistedliving.Admission.Transfer;
import dev.weir.assistedliving.Note.Topic;
import dev.weir.assistedliving.Treatment.Examination;
import dev.weir.assistedliving.Treatment.Finding;
import dev.weir.assistedliving.Treatment.Watch;
import dev.weir.engine.Submission;
import dev.weir.testkit.TestEngine;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The composition by the wall clock, with the test as its physician. */
class AssistedLivingTest {
    /** Keeps each effect under its key, as the other side of an idempotent call does. */
    private static final class World extends SimulatedGateways {
        final Map<String, Message> pages = new LinkedHashMap<>();
        final Map<String, Message> texts = new LinkedHashMap<>();
        final Set<String> beds = new HashSet<>();
        final Set<String> ambulances = new HashSet<>();
        boolean ambulanceFails;
        boolean pagerFails;

        @Override
        public String page(String key, Message message) {
            if (pagerFails) {
                throw new IllegalStateException("The pager is down.");
            }
            pages.put(key, message);
            return super.page(key, message);
        }

        @Override
        public String text(String key, Message message) {
            texts.put(key, message);
            return super.text(key, message);
        }

        @Override
        public String reserveBed(String key, String patient) {
            beds.add(key);
            return super.reserveBed(key, patient);
        }

        @Override
        public void releaseBed(String key) {
            beds.remove(key);
        }

        @Override
        public String sendAmbulance(String key, Transfer transfer) {
            ambulances.add(key);
            if (ambulanceFails) {
                throw new IllegalStateException("The line went dead.");
            }
            return super.sendAmbulance(key, transfer);
        }

        @Override
        public void recallAmbulance(String key) {
            ambulances.remove(key);
        }
    }

    private World world;
    private TestEngine test;

    @BeforeEach
    void open() {
        world = new World();
        test = TestEngine.open(AssistedLiving.declare(world).build());
    }

    @AfterEach
    void checkHistory() {
        test.assertCorrect();
    }

    @Test
    void anAlertRepeatsUntilItIsAcknowledgedAndFurtherReadingsStartNoSecond() {
        for (int level : new int[] {300, 310, 120, 320, 50}) {
            sense("A", level);
            pass(2);
        }
        pass(1);
        assertThat(report("A").notes(Topic.ALERT)).hasSize(1);
        assertThat(world.pages.values())
                .map(Message::text)
                .containsExactly(
                        "Glucose is high, at 300 mg/dL.",
                        "Glucose is high, at 300 mg/dL.",
                        "Glucose is low, at 50 mg/dL.");
        assertThat(world.texts.values()).map(Message::to).hasSize(3).containsOnly(Message.To.SON);

        test.engine().invoke(Alerts.ACKNOWLEDGE, "A");
        sense("A", 45);
        pass(60);
        assertThat(world.pages).hasSize(3);
        assertThat(test.engine()
                        .invoke(Alerts.ACKNOWLEDGE, "A")
                        .outcome()
                        .join()
                        .isRefused())
                .isTrue();
    }

    @Test
    void anAlertOutlastsABrokenPagerAndACrash() {
        world.pagerFails = true;
        sense("A", 300);
        pass(1);
        test.reopen();
        world.pagerFails = false;
        pass(5);
        assertThat(world.pages).hasSize(1);
    }

    @Test
    void patientsHaveTheirOwnEpisodesAlertsAndSilences() {
        sense("A", 300);
        sense("B", 50);
        sense("C", 100);
        test.engine().invoke(Alerts.ACKNOWLEDGE, "A");
        pass(20);
        sense("C", 100);
        pass(20);
        assertThat(Stream.of("A", "B", "C").map(this::report))
                .map(report -> List.of(
                        report.episodes().size(),
                        report.notes(Topic.PAGE).size(),
                        report.silences().size()))
                .containsExactly(List.of(1, 1, 1), List.of(1, 9, 1), List.of(0, 0, 0));
    }

    @Test
    void aReadingThatWasOvertakenIsRecordedButNotAssessed() {
        sense("A", 100);
        test.engine()
                .submit(Monitoring.SENSORS, new Reading("A", test.now().minusSeconds(60), BigDecimal.valueOf(300)));
        sense("A", 300);
        assertThat(report("A").readings())
                .map(reading -> reading.mgPerDl().intValue())
                .containsExactly(300, 100);
        assertThat(report("A").episodes()).isEmpty();
    }

    @Test
    void theLiveFeedCarriesReadingsOnlyWhileItIsOn() {
        List<Integer> seen = new ArrayList<>();
        test.engine()
                .subscribe(
                        "screen",
                        Monitoring.LIVE_FEED,
                        output -> seen.add(output.value().mgPerDl().intValue()));
        for (int level = 101; level <= 104; level++) {
            sense("A", level);
            sense("B", 150);
            test.engine().invoke(Treatment.WATCH, new Watch("A", level % 2 == 1));
            pass(5);
        }
        assertThat(seen).containsExactly(102, 104);
    }

    @ParameterizedTest
    @CsvSource({"true,true,1", "true,false,0", "false,true,0", "false,false,0"})
    void aPatientIsAdmittedOnlyIfBothFindingsAreBad(boolean lab, boolean vitals, int admissions) {
        examine(lab, vitals);
        assertThat(world.beds).hasSize(admissions);
        assertThat(world.ambulances).hasSize(admissions);
        test.assertFinished();
    }

    @Test
    void aSecondBadExaminationTakesNoSecondBed() {
        examine(true, true);
        examine(true, true);
        assertThat(world.beds).hasSize(1);
    }

    @Test
    void theSensorStandsInForACheckThatNeverComes() {
        sense("A", 300);
        test.engine()
                .signal(Treatment.LAB_RESULT, "e", new Finding(true, "Came before the order was noted."))
                .join();
        test.engine().invoke(Treatment.EXAMINE, new Examination("e", "A", List.of("sugar")));
        pass(119);
        assertThat(world.beds).isEmpty();
        pass(2);
        assertThat(world.beds).hasSize(1);
    }

    @Test
    void aFailedAmbulanceReleasesTheBedAndAlertsThePhysician() {
        world.ambulanceFails = true;
        Submission examination = examine(true, true);
        pass(1);
        assertThat(examination.outcome().join().status()).isEqualTo(Status.ROLLED_BACK);
        assertThat(world.beds).isEmpty();
        assertThat(world.ambulances).isEmpty();
        assertThat(world.pages.values()).map(Message::text).containsExactly("The admission fell through.");
    }

    @Test
    void noCrashLeavesABedWithoutItsAmbulance() {
        int crashes = TestEngine.crashAtEveryStep(
                () -> {
                    open();
                    world.ambulanceFails = true;
                    return test;
                },
                crashing -> {
                    examine(true, true);
                    pass(1);
                },
                recovered -> assertThat(List.of(world.beds, world.ambulances)).allMatch(Set::isEmpty));
        assertThat(crashes).isGreaterThan(20);
    }

    private Submission examine(boolean lab, boolean vitals) {
        Submission submission = test.engine().invoke(Treatment.EXAMINE, new Examination("e", "A", List.of("sugar")));
        test.engine()
                .signal(Treatment.VITAL_SIGNS, "e", new Finding(vitals, "Checked."))
                .join();
        test.engine()
                .signal(Treatment.LAB_RESULT, "e", new Finding(lab, "Analysed."))
                .join();
        return submission;
    }

    private void sense(String patient, int level) {
        test.engine().submit(Monitoring.SENSORS, new Reading(patient, test.now(), BigDecimal.valueOf(level)));
    }

    private void pass(int minutes) {
        test.advance(Duration.ofMinutes(minutes));
    }

    private Report report(String patient) {
        return test.engine().read(view -> Chart.report(view, patient));
    }
}
