package dev.drover.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.engine.report.ReportLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** The part of {@link SinkContract} which proves that each document arrives, whole and once. */
abstract class SinkDeliveryContract extends SinkFixture {
  private static final long HUGE = 70L << 20;

  @Test
  final void deliversOnceHoweverOftenItIsRun() throws Exception {
    List<Sample> samples = Sample.many(12);
    TestMap map = map(samples).with("batchSize", 5);
    assertThat(map.complete().delivered()).isEqualTo(12);
    RunSummary again = map.complete();
    assertThat(List.of(again.unchanged(), again.documents())).containsExactly(12L, 0L);
    assertThat(map.run(RunOptions.of(RunOptions.Mode.RUN).withRedeliver(true)).status())
        .isEqualTo(RunSummary.Status.COMPLETE);
    assertHolds(samples);
    assertThat(map.verify()).isEqualTo(new Verification(12, 0, 0, 0));
  }

  @Test
  final void keepsTwinsApart() throws Exception {
    Sample one = Sample.of("one");
    List<Sample> twins =
        List.of(one, Sample.of("two").at(one.folder(), one.name()).withSeed(one.seed()));
    map(twins).complete();
    assertHolds(twins);
  }

  @Test
  final void storesAwkwardNamesOrRefusesThemByName() throws Exception {
    List<String> names =
        List.of(
            "Report.txt",
            "report.txt",
            "caf\u00e9",
            "cafe\u0301",
            "con",
            "ends in a dot.",
            " spaced ",
            "..",
            "../../out",
            "a/b",
            "a\\b",
            "100%+&#?=\"'<>*:|",
            "line\r\nbreak",
            "=1+1",
            "${env.HOME}",
            "日本語😀",
            "é".repeat(300) + ".txt",
            "");
    List<Sample> samples = new ArrayList<>();
    for (String name : names) {
      samples.add(Sample.of("file" + samples.size()).at(List.of("inbox"), name));
      samples.add(Sample.of("folder" + samples.size()).at(List.of("inbox", name), "plain.txt"));
    }
    TestMap map = map(samples);
    RunSummary run = map.run();
    assertThat(run.delivered() + run.failed()).as("%s", run).isEqualTo(samples.size());
    assertThat(map.causes())
        .noneMatch(cause -> Set.of("unexpected", "connection").contains(cause.cause()));
    Set<String> delivered =
        map.report().stream()
            .filter(line -> line.target() != null)
            .map(ReportLine::key)
            .collect(Collectors.toSet());
    assertThat(delivered).contains("file0", "file2");
    assertHolds(samples.stream().filter(sample -> delivered.contains(sample.key())).toList());
    assertThat(map.verify()).isEqualTo(new Verification(delivered.size(), 0, 0, 0));
  }

  @Test
  final void storesEmptyContent() throws Exception {
    List<Sample> samples = List.of(Sample.of("empty").withSize(0));
    assertThat(map(samples).run().failed()).isEqualTo(takesEmptyContent() ? 0 : 1);
    assertHolds(takesEmptyContent() ? samples : List.of());
  }

  @Test
  final void streamsContentLargerThanTheHeap() throws Exception {
    Assumptions.assumeTrue(outlivesTheProcess());
    List<Sample> samples = List.of(Sample.of("huge").withSize(HUGE));
    try (MapProcess process = map(samples).start("-Xmx64m")) {
      process.awaitComplete();
    }
    assertHolds(samples);
  }

  @Test
  final void keepsNothingOfAReadThatIsCutOff() throws Exception {
    List<Sample> readable =
        List.of(
            Sample.of("before"),
            Sample.of("flaky").withSize(200_000).withBrokenReads(2),
            Sample.of("after"));
    List<Sample> samples = new ArrayList<>(readable);
    samples.add(2, Sample.of("hopeless").withSize(200_000).withBrokenReads(1000));
    RunSummary run = map(samples).run();
    assertThat(List.of(run.delivered(), run.failed())).as("%s", run).containsExactly(3L, 1L);
    assertHolds(readable);
  }

  @Test
  final void losesAndDoublesNothingWhenKilledBeforeItsReceipts() throws Exception {
    Assumptions.assumeTrue(outlivesTheProcess());
    List<Sample> samples = Sample.many(30);
    TestMap map = map(samples).with("batchSize", 4).with("threads", 2);
    try (MapProcess process =
        map.with("steps", List.of(sink(), TestMap.type("Crash")))
            .start(QUICK_START, "-D" + Crash.AT_BATCH + "=3")) {
      assertThat(process.awaitExit()).as(process::output).isEqualTo(137);
    }
    assertThat(stored()).hasSizeBetween(appearsAtTheEnd() ? 0 : 12, 29);
    map.complete();
    assertHolds(samples);
    assertThat(map.verify()).isEqualTo(new Verification(30, 0, 0, 0));
  }

  @Test
  final void updatesWhatHasChanged() throws Exception {
    Sample first = Sample.of("changing");
    map(List.of(first, Sample.of("steady"))).complete();
    List<Sample> later = List.of(first.withSeed(42), Sample.of("steady"));
    assertThat(map(later).complete().delivered()).isEqualTo(1);
    assertHolds(replacesContent() ? later : List.of(first, later.get(0), later.get(1)));
    assertThat(map(later).verify().clean()).isTrue();
  }

  @Test
  final void findsAndRepairsALoss() throws Exception {
    List<Sample> samples = Sample.many(3);
    TestMap map = map(samples);
    map.complete();
    lose(requireNonNull(map.report().get(1).target()));
    assertThat(map.verify()).isEqualTo(new Verification(2, 0, 1, 0));
    assertThat(map.repair().delivered()).isEqualTo(1);
    assertHolds(samples);
    assertThat(map.verify().clean()).isTrue();
  }

  @Test
  final void aRunDeliversAgainWhatIsKnownToBeMissing() throws Exception {
    List<Sample> samples = Sample.many(3);
    TestMap map = map(samples);
    map.complete();
    lose(requireNonNull(map.report().get(1).target()));
    map.verify();
    // An index that lacks a row has been edited, which is a reason too.
    boolean complete = map.run().status() == RunSummary.Status.COMPLETE;
    assertThat(stored()).hasSize(complete ? 3 : 2);
    assertThat(complete || appearsAtTheEnd()).as("%s %s", map.causes(), map.warnings()).isTrue();
  }

  @Test
  final void rollsBackOneRunOnly() throws Exception {
    List<Sample> samples = Sample.many(6);
    map(samples.subList(0, 2)).complete();
    TestMap map = map(samples);
    assertThat(map.rollback(map.complete().runId()).removed()).isEqualTo(4);
    assertHolds(samples.subList(0, 2));
    assertThat(map.complete().delivered()).isEqualTo(4);
    assertHolds(samples);
  }

  @Test
  final void writesNothingInARehearsal() throws Exception {
    TestMap map = map(Sample.many(3));
    assertThat(map.dryRun().delivered()).as("%s", map.causes()).isEqualTo(3);
    assertHolds(List.of());
    assertThat(map.complete().delivered()).isEqualTo(3);
  }

  @Test
  final void aRenamedMapDoublesNothing() throws Exception {
    List<Sample> samples = Sample.many(3);
    map(samples).complete();
    TestMap renamed = map(samples).with("name", "renamed");
    assertThat(renamed.run().error()).contains("--carry-over");
    assertHolds(samples);
    assertThat(renamed.carryOver().complete().unchanged()).isEqualTo(3);
    assertThat(renamed.verify()).isEqualTo(new Verification(3, 0, 0, 0));
  }
}
