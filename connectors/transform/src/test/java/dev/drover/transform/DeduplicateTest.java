package dev.drover.transform;

import static dev.drover.testkit.TestMap.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Document;
import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.ledger.Decision;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.signoff.SignOff;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeduplicateTest extends SourceFolder {
  private static final byte[] SAME = "same".getBytes(UTF_8);
  private static final Map<String, Object> DROP =
      type("Deduplicate", "action", "drop", "id", "twins");

  @Test
  void aDuplicateNamesItsOriginalAlsoInALaterRun() throws IOException {
    put("b #1.txt", "same");
    put("c", "same");
    put("d", "other");
    map(type("Deduplicate")).complete();
    put("a", "same");
    map(type("Deduplicate")).complete();
    assertThat(captured.documents())
        .map(each -> each.properties().get("duplicateOf"))
        .containsExactly("b #1.txt", null, "b #1.txt", null);
  }

  @Test
  void threadsAgreeOnOneOriginalAndTheReportNamesIt() throws IOException {
    for (int number = 0; number < 40; number++) {
      put("copy " + number, "same");
    }
    TestMap map = map(DROP).with("batchSize", 1).with("threads", 8);
    assertThat(map.complete().filtered()).isEqualTo(39);
    assertThat(map.complete().delivered()).isZero();
    String original = captured.documents().get(0).key();
    assertThat(map.report())
        .filteredOn(line -> line.state().equals("filtered"))
        .hasSize(39)
        .allMatch(line -> line.warning().endsWith("duplicate of " + original + "."));
  }

  @Test
  void anOriginalThatNeverArrivedKeepsNoDuplicateOut() throws IOException {
    Path failing = put("a", "same");
    put("b", "same");
    put("c", "same");
    TestMap map = map(DROP, type("SetName", "when", "name == 'a'", "name", "${prop.absent}"));
    assertThat(map.run().failed()).isEqualTo(1);
    Files.delete(failing);
    map.complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void whenTheOriginalChangesADuplicateTakesItsPlace() throws IOException {
    put("a", "same");
    put("b", "same");
    map(DROP).complete();
    put("a", "changed");
    map(DROP).complete();
    assertThat(captured.documents())
        .map(each -> text(each.contents().get(0)))
        .containsExactly("changed", "same");
  }

  @Test
  void aRunInWhichTheOriginalChangesTooLateIsNotComplete() throws IOException {
    put("a", "old");
    put("b", "shared");
    TestMap map = map(DROP).with("threads", 1);
    map.complete();
    put("a", "shared");
    put("b", "rewritten");

    assertThat(map.run().status()).isEqualTo(RunSummary.Status.INCOMPLETE);
    assertThat(map.warnings()).anyMatch(it -> it.contains("such as a were dropped"));
    map.complete();

    assertThat(captured.documents())
        .map(each -> text(each.contents().get(0)))
        .containsExactly("shared", "rewritten");
  }

  @Test
  void anOriginalThatALaterStepFiltersKeepsNoDuplicateOut() throws IOException {
    put("a", "same");
    put("b", "same");
    map(DROP, type("Filter", "keep", "name != 'a'")).complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void aDuplicateInsideADeliveredItemOutlivesARolledBackOriginal() throws IOException {
    Path original = put("a", "same");
    TestMap map = map(type("Unzip"), DROP);
    String first = map.complete().runId();
    put("b.zip", zip(Map.of("twin", SAME)));
    map.complete();
    map.rollback(first);
    Files.delete(original);

    map.complete();

    assertThat(captured.documents()).map(Document::key).containsExactly("b.zip", "b.zip#twin");
  }

  @Test
  void theLastCopyOfADuplicateThatHasLeftTheSourceIsSetAside() throws IOException {
    put("a", "same");
    Path duplicate = put("b", "same");
    TestMap map =
        map().with("steps", List.of(DROP, type("FileSink", "directory", folder.resolve("out"))));
    map.complete();
    Files.delete(duplicate);
    put("a", "changed");

    assertThat(map.run().status()).isEqualTo(RunSummary.Status.INCOMPLETE);

    map.complete();
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      assertThat(files.filter(Files::isRegularFile))
          .map(it -> Files.readString(it, StandardCharsets.ISO_8859_1))
          .contains("same");
    }
  }

  private void assertDuplicateTakesOver(TestMap map, String... keys) {
    assertThat(map.signOff().reservations())
        .map(SignOff.Reservation::kind)
        .contains("notDelivered");
    map.complete();
    assertThat(captured.documents()).map(Document::key).containsExactly(keys);
    assertThat(map.signOff().reservations()).isEmpty();
  }

  @Test
  void aDuplicateOutlivesAnOriginalThatIsLeftOut() throws IOException {
    put("a", "same");
    put("b", "same");
    map(DROP).complete();
    TestMap map = map(DROP, type("Filter", "keep", "name != 'a'"));
    map.withdraw(Withdrawal::leftOut);
    assertDuplicateTakesOver(map, "b");
  }

  @Test
  void aDuplicateOutlivesAnEntryThatIsWithdrawnByKey() throws IOException {
    put("a.zip", zip(Map.of("first", SAME, "second", SAME)));
    TestMap map = map(type("Unzip"), DROP);
    map.complete();
    map.withdraw(
        withdrawal -> withdrawal.byKey("a.zip#first", Decision.now("It is private.", null)));
    assertDuplicateTakesOver(map, "a.zip", "a.zip#second");
  }

  @Test
  void acceptingALostOriginalDoesNotAcceptItsDuplicate() throws IOException {
    Path original = put("a", "same");
    put("b", "same");
    TestMap map =
        map().with("steps", List.of(DROP, type("FileSink", "directory", folder.resolve("out"))));
    map.complete();
    Files.delete(original);
    Files.delete(folder.resolve("out/a"));
    map.signOff();
    assertThat(map.accept("missing", "a")).isEqualTo(1);
    assertThat(map.signOff().reservations())
        .map(SignOff.Reservation::kind)
        .containsExactly("notDelivered");
  }

  private Map<String, Object> sink(String name) {
    return type("FileSink", "directory", folder.resolve(name));
  }

  @Test
  void aCopyInASinkBeforeTheStepKeepsNoDuplicateOut() throws IOException {
    put("a", "same");
    put("b", "same");
    map(sink("raw"), DROP, type("Filter", "keep", "name != 'a'")).complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void aCopyInAnotherBranchKeepsNoDuplicateOut() throws IOException {
    put("a", "same");
    put("b", "same");
    Function<String, TestMap> routed =
        when ->
            map()
                .with(
                    "steps",
                    List.of(
                        type(
                            "Route",
                            "routes",
                            List.of(Map.of("when", when, "steps", List.of(DROP, captured.sink()))),
                            "otherwise",
                            List.of(sink("other")))));
    routed.apply("true").complete();
    TestMap map = routed.apply("name != 'a'");
    map.redeliver();
    map.withdraw(Withdrawal::leftOut);
    assertDuplicateTakesOver(map, "b");
  }

  @Test
  void aSinkThatIsAddedAfterTheOriginalHasGoneGetsTheDuplicate() throws IOException {
    Path original = put("a", "same");
    put("b", "same");
    map().with("steps", List.of(DROP, sink("first"))).complete();
    Files.delete(original);

    TestMap map = map(DROP, sink("first"));
    // This one may learn that the original has gone only after it has dropped the duplicate.
    map.run();
    map.complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void aSinkThatIsAddedAfterAnArchiveHasLostTheOriginalGetsTheDuplicate() throws IOException {
    put("a.zip", zip(Map.of("twin", SAME)));
    put("b", "same");
    TestMap before = map().with("steps", List.of(type("Unzip"), DROP, sink("first")));
    before.complete();
    put("a.zip", zip(Map.of("other", new byte[1])));
    before.complete();

    map(type("Unzip"), DROP, sink("first")).complete();
    assertThat(captured.documents()).map(Document::key).contains("b");
  }

  @Test
  void aSinkThatWantsTheOriginalOnlyAfterItHasGoneGetsTheDuplicate() throws IOException {
    Path original = put("a", "same");
    put("b", "same");
    Map<String, Object> picky = sink("picky");
    picky.put("when", "size > 9");
    map(DROP, picky).complete();
    Files.delete(original);
    map(DROP, picky).complete();

    TestMap map = map(DROP, sink("picky"));
    map.redeliver();
    assertThat(map.signOff().reservations()).isEmpty();
    assertThat(folder.resolve("picky/b")).hasContent("same");
  }

  @Test
  void anOriginalStaysOneForAnAddedSinkAndForOneThatDoesNotWantIt() throws IOException {
    Path original = put("b", "same");
    map().with("steps", List.of(DROP, sink("first"))).complete();
    put("a", "same");

    TestMap map =
        map(
            DROP,
            sink("first"),
            type("FileSink", "directory", folder.resolve("none"), "when", "size > 9"));
    map.complete();
    Files.delete(original);
    map.complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
    assertThat(map.signOff().reservations()).isEmpty();
  }

  private void putDated(String name, int year) throws IOException {

    Files.setLastModifiedTime(
        put(name, "same"), FileTime.from(Instant.parse(year + "-01-01T00:00:00Z")));
  }

  @Test
  void theOldestSurvivesWhereverItIsListed() throws IOException {
    putDated("a", 2021);
    putDated("b", 2019);
    putDated("c", 2020);
    put("d", "other");
    TestMap map =
        map(type("Deduplicate", "action", "drop", "keep", "oldest"))
            .with("batchSize", 1)
            .with("threads", 4);
    assertThat(map.dryRun().filtered()).isEqualTo(2);
    assertThat(map.complete().filtered()).isEqualTo(2);
    assertThat(captured.documents()).map(Document::key).containsExactly("b", "d");
    assertThat(map.report())
        .filteredOn(line -> line.state().equals("filtered"))
        .hasSize(2)
        .allMatch(line -> line.warning().endsWith("duplicate of b."));
    assertThat(map.signOff().signedOff()).isTrue();
  }

  @Test
  void aDeliveredOriginalGivesWayToABetterOneOnlyInARedelivery() throws IOException {
    putDated("a", 2021);
    TestMap map =
        map(
            type(
                "Deduplicate",
                "action",
                "drop",
                "keep",
                "newest",
                "preferFolders",
                List.of("records")));
    map.complete();
    putDated("Records/2019/b", 2019);
    putDated("Records old/c", 2022);
    assertThat(map.complete().filtered()).isEqualTo(2);
    assertThat(map.redeliver().status()).isEqualTo(RunSummary.Status.COMPLETE);
    map.withdraw(Withdrawal::leftOut);
    assertThat(captured.documents()).map(Document::key).containsExactly("Records/2019/b");
    assertThat(map.signOff().signedOff()).isTrue();
  }

  @Test
  void signOffUnderNewRulesLeavesNoRankedCopyOut() throws IOException {
    putDated("a", 2021);
    putDated("b", 2019);
    map(DROP).complete();
    TestMap map = map(type("Deduplicate", "action", "drop", "id", "twins", "keep", "oldest"));
    assertThat(map.signOff().signedOff()).isFalse();
    map.withdraw(Withdrawal::leftOut);
    assertThat(captured.documents()).isNotEmpty();
    map.redeliver();
    map.withdraw(Withdrawal::leftOut);
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void theReportNamesTheOriginalOfEveryDroppedEntry() throws IOException {
    put(
        "box.zip",
        zip(
            IntStream.range(0, 200)
                .boxed()
                .collect(Collectors.toMap(number -> "copy " + number, number -> SAME))));
    TestMap map = map(type("Unzip"), DROP);
    map.complete();
    assertThat(map.report().get(0).warning())
        .contains("box.zip#copy 199 was dropped as a duplicate of box.zip#copy 0.");
  }
}
