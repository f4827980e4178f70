package dev.drover.engine;

import static dev.drover.engine.RealFiles.write;
import static dev.drover.engine.RealFiles.zip;
import static dev.drover.testkit.TestMap.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.signoff.SignOff;
import dev.drover.testkit.Sample;
import dev.drover.testkit.Samples;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Documents that take another way through the steps than they did in the last run. */
@DisabledOnOs(OS.WINDOWS)
class ChangingRouteTest {
  private static final Withdrawal.Result NOTHING = new Withdrawal.Result(0, 0, 0);

  private static final Map<String, Object> PRIVATE_STAYS_OUT =
      type("Filter", "keep", "name != 'private'");

  @TempDir Path folder;
  private String ledger;

  private Map<String, Object> sink(String directory, Object... more) {
    Map<String, Object> sink = type("FileSink", more);
    sink.put("directory", folder.resolve(directory));
    return sink;
  }

  @SafeVarargs
  private TestMap map(Map<String, Object>... steps) {
    return TestMap.of(folder, type("FileSource", "directory", share()), Arrays.asList(steps))
        .ledger(ledger);
  }

  /** One document, whose name is metadata. */
  @SafeVarargs
  private TestMap named(String name, Map<String, Object>... steps) {
    return TestMap.of(
        folder,
        Samples.source(folder, List.of(Sample.of("one").at(List.of(), name))),
        Arrays.asList(steps));
  }

  private Path share() {
    return folder.resolve("share");
  }

  private static Map<String, Object> printing(String text) {
    return type("RunProgram", "command", List.of("echo", text), "output", "content");
  }

  /** Follows the remedies that a correction needs. */
  private static void assertSignsOff(TestMap map) {
    map.redeliver();
    map.withdraw(Withdrawal::leftOut);
    assertThat(map.signOff().reservations()).isEmpty();
  }

  @Test
  void aConversionFollowsTheMetadataThatItUses() {
    named("draft", printing("${name}"), sink("out")).complete();
    named("final", printing("${name}"), sink("out")).complete();
    assertThat(folder.resolve("out/final")).hasContent("final");
  }

  @Test
  void newMetadataDoesNotPassOldContentOffAsUnderNewRules() {
    named("a", sink("out")).complete();
    named("b", printing("converted"), sink("out")).complete();
    assertThat(folder.resolve("out/b")).hasContent("converted");

    TestMap plain = named("c", sink("out"));
    plain.complete();
    assertThat(plain.report())
        .singleElement()
        .satisfies(line -> assertThat(line.sha256()).isEqualTo(Sample.of("one").digest().sha256()));
  }

  @Test
  void aFailureThatNoStepTakesOrDropsStaysAFailure() throws IOException {
    write(share().resolve("a.txt"), "a");
    write(share().resolve("b.txt"), "b");
    for (Map<String, Object> handler :
        List.of(
            sink("bad", "when", "name == 'a.txt'"), type("Filter", "keep", "name != 'a.txt'"))) {
      TestMap map =
          map(
              type("RunProgram", "command", List.of("false"), "onError", List.of(handler)),
              sink("out"));
      assertThat(map.redeliver().failed()).isEqualTo(1);
      assertThat(map.signOff().reservations()).map(SignOff.Reservation::kind).contains("failed");
    }
  }

  @Test
  void aScannerThatIsDownWithdrawsNothing() throws IOException {
    write(share().resolve("a.txt"), "a");
    Path up = Files.createFile(folder.resolve("up"));
    Map<String, Object> scan =
        type(
            "RunProgram",
            "command",
            List.of("test", "-e", up.toString()),
            "onError",
            List.of(sink("bad")));
    map(scan, sink("out")).complete();
    Files.delete(up);
    TestMap map = map(PRIVATE_STAYS_OUT, scan, sink("out"));

    assertThat(map.withdraw(Withdrawal::leftOut)).isEqualTo(NOTHING);

    assertSignsOff(map);
    assertThat(folder.resolve("bad/a.txt")).exists();
    assertThat(folder.resolve("out/a.txt")).doesNotExist();
  }

  @Test
  void whatASinkRefusedStaysInQuarantine() {
    Map<String, Object> strict =
        sink(
            "out",
            "path",
            "${name == 'fine' ? name : prop.absent}",
            "onError",
            List.of(sink("bad", "path", "${key}")));
    named("fine", strict).complete();
    named("refused", strict).complete();
    TestMap map = named("refused", PRIVATE_STAYS_OUT, strict);

    map.withdraw(Withdrawal::leftOut);
    assertThat(folder.resolve("bad/one")).exists();

    assertSignsOff(map);
    assertThat(folder.resolve("bad/one")).exists();
    assertThat(folder.resolve("out/fine")).doesNotExist();
  }

  @Test
  void anArchiveThatWasNotUnpackedHasLostNothing() throws IOException {
    TestMap map = map(type("Unzip", "maxEntries", 2, "afterError", "continue"), sink("out"));
    zip(share().resolve("box.zip"), "a", "b");
    map.complete();
    zip(share().resolve("box.zip"), "a", "b", "c");
    map.complete();

    assertThat(map.signOff().reservations())
        .singleElement()
        .satisfies(each -> assertThat(each.remedy()).isNull());
    assertThat(map.withdraw(Withdrawal::gone)).isEqualTo(NOTHING);
  }

  @Test
  void aCopyThatMovedOntoSomeoneElsesFileIsNotSaidToBeWithdrawn() throws IOException {
    write(share().resolve("private"), "a");
    map(sink("out")).complete();
    Path theirs =
        Files.writeString(
            Files.createDirectories(folder.resolve("out/new")).resolve("private"), "a");
    Map<String, Object> moved = sink("out", "path", "new/${name}");
    map(moved).redeliver();
    TestMap map = map(PRIVATE_STAYS_OUT, moved);
    map.redeliver();

    assertThat(map.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(0, 0, 1));

    assertThat(theirs).exists();
    assertThat(map.signOff().reservations())
        .map(SignOff.Reservation::kind)
        .containsExactly("leftOut");
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void aNameThatIsUsedAgainLeavesTheLastCopyAlone(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    write(share().resolve("a.txt"), "the only contract");
    write(share().resolve("b.txt"), "b");
    map(sink("out")).complete();
    Files.delete(folder.resolve("share/a.txt"));
    map(sink("out")).complete();
    write(share().resolve("a.txt"), "another");

    TestMap filtered = map(type("Filter", "keep", "name != 'a.txt'"), sink("out"));
    TestMap narrowed =
        filtered.with(
            "source",
            type("FileSource", "directory", folder.resolve("share"), "exclude", List.of("a.txt")));
    for (TestMap map : List.of(narrowed, filtered)) {
      map.redeliver();
      assertThat(map.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(0, 0, 1));
      assertThat(map.signOff().reservations())
          .singleElement()
          .satisfies(each -> assertThat(each.remedy()).isNull());
    }
    assertThat(folder.resolve("out/a.txt")).hasContent("the only contract");
  }
}
