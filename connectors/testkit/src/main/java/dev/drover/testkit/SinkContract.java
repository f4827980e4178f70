package dev.drover.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.engine.report.ReportLine;
import dev.drover.engine.signoff.SignOff;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/**
 * What every sink must do. Extend it, say how to reach an empty target, and read that target with
 * something other than the sink. {@link SinkFixture} has the methods for that. The tests of
 * corrections are here, and the others are inherited.
 */
public abstract class SinkContract extends SinkOwnershipContract {

  @Test
  final void aPlannedMoveComesTrue() throws Exception {
    List<Sample> samples = Sample.many(3);
    TestMap moved = map(samples).with("steps", List.of(movedSink()));
    map(samples).complete();
    Map<String, String> before = targets(moved);
    assertThat(map(samples).plan())
        .map(PlanRow::action)
        .hasSize(3)
        .containsOnly(PlanRow.Action.UNCHANGED);
    makeUnreadable(samples);

    List<PlanRow> plan = moved.plan();
    assertThat(targets(moved)).isEqualTo(before);
    assertThat(moved.redeliver().status())
        .as("%s", moved.causes())
        .isEqualTo(RunSummary.Status.COMPLETE);

    Map<String, String> after = targets(moved);
    assertThat(after.values()).doesNotContainAnyElementsOf(before.values());
    assertThat(plan)
        .hasSize(3)
        .allSatisfy(
            row -> {
              assertThat(row.action()).isEqualTo(PlanRow.Action.MOVE);
              assertThat(row.from()).isEqualTo(before.get(row.key()));
              if (targetsArePaths()) {
                assertThat(row.target()).isEqualTo(after.get(row.key()));
              }
            });
    assertHolds(samples);
    assertSignedOff(moved);
    assertThat(moved.rollback(null).removed()).isEqualTo(3);
    assertHolds(List.of());
  }

  @Test
  final void documentsSwapAndPassOnTheirPlaces() throws Exception {
    Assumptions.assumeTrue(targetsArePaths());
    List<Sample> samples = Stream.of("a", "b", "c", "d").map(Sample::of).toList();
    Map<String, String> names = Map.of("a", "b", "b", "a", "c", "d", "d", "e");
    map(samples).complete();
    Map<String, String> before = targets(map(samples));
    List<Sample> renamed =
        samples.stream()
            .map(sample -> sample.at(sample.folder(), requireNonNull(names.get(sample.key()))))
            .toList();
    TestMap later = map(renamed).with("batchSize", 3);

    List<PlanRow> plan = later.plan();
    makeUnreadable(renamed);
    assertThat(later.complete().delivered()).isEqualTo(4);

    Map<String, String> after = targets(later);
    assertThat(Stream.of("a", "b", "c").map(after::get))
        .containsExactly(before.get("b"), before.get("a"), before.get("d"));
    assertThat(plan.stream().collect(Collectors.toMap(PlanRow::key, PlanRow::target)))
        .isEqualTo(after);
    assertHolds(samples);
    assertSignedOff(later);
  }

  @Test
  final void aMoveThatIsKilledIsFinishedByTheNextRun() throws Exception {
    Assumptions.assumeTrue(outlivesTheProcess());
    List<Sample> samples = Sample.many(6);
    Map<String, Object> moving = movedSink();
    map(samples).complete();
    Map<String, String> before = targets(map(samples));
    // Any update follows today's options, so new metadata moves them without a redelivery.
    TestMap moved =
        map(samples.stream().map(sample -> sample.at(List.of("other"), sample.name())).toList())
            .with("steps", List.of(moving))
            .with("batchSize", 2)
            .with("threads", 1);
    try (MapProcess process =
        moved
            .with("steps", List.of(moving, TestMap.type("Crash")))
            .start(QUICK_START, "-D" + Crash.AT_BATCH + "=2")) {
      assertThat(process.awaitExit()).as(process::output).isEqualTo(137);
    }
    assertThat(stored()).containsAll(samples.stream().map(Sample::digest).toList());

    moved.complete();

    assertThat(targets(moved).values()).hasSize(6).doesNotContainAnyElementsOf(before.values());
    assertHolds(samples);
    assertThat(moved.verify()).isEqualTo(new Verification(6, 0, 0, 0));
  }

  @Test
  final void whatIsLeftOutBlocksUntilItIsWithdrawn() throws Exception {
    List<Sample> samples = List.of(Sample.of("wanted"), Sample.of("private"));
    Map<String, Object> narrower = new HashMap<>(movedSink());
    narrower.put("when", "key != 'private'");
    map(samples).complete();
    TestMap map = map(samples).with("steps", List.of(narrower));
    map.redeliver();
    assertHolds(samples);
    assertThat(map.signOff().signedOff()).isFalse();

    assertThat(map.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(1, 0, 0));

    assertHolds(samples.subList(0, 1));
    assertSignedOff(map);
  }

  /** Makes whatever opens a content fail, without changing the items. */
  private void makeUnreadable(List<Sample> samples) {
    Samples.source(folder(), samples.stream().map(sample -> sample.withBrokenReads(1000)).toList());
  }

  private static void assertSignedOff(TestMap map) {
    SignOff verdict = map.signOff();
    assertThat(verdict.signedOff()).as("%s", verdict).isTrue();
    assertThat(verdict.notes()).noneMatch(note -> note.kind().equals("stray"));
  }

  /** By key, where the sink has put each document. */
  private static Map<String, String> targets(TestMap map) {
    return map.report().stream()
        .filter(line -> line.target() != null)
        .collect(Collectors.toMap(ReportLine::key, line -> requireNonNull(line.target())));
  }
}
