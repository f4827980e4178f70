package dev.drover.files.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Claims;
import dev.drover.api.Digest;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.report.ReportedJob;
import dev.drover.files.export.Trees;
import dev.drover.support.Json;
import dev.drover.testkit.MapProcess;
import dev.drover.testkit.Sample;
import dev.drover.testkit.Samples;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSinkTest {
  @TempDir Path folder;

  private Path out() {
    return folder.resolve("out");
  }

  private List<String> names() throws IOException {
    return Trees.files(out()).stream().map(file -> out().relativize(file).toString()).toList();
  }

  private TestMap map(String sidecar, Sample... samples) {
    return TestMap.of(
        folder,
        Samples.source(folder, List.of(samples)),
        List.of(TestMap.type("FileSink", "directory", out(), "sidecar", sidecar)));
  }

  private static Sample named(String key, String name) {
    return Sample.of(key).at(List.of(), name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "plain.txt;plain.txt",
        "a:b?.txt;a_b_.txt",
        "CON;_CON",
        "nul.tar.gz;_nul.tar.gz",
        "console.txt;console.txt",
        "dot.;dot_",
        "..;_",
        "../up;.._up",
        ".drover-x;_.drover-x",
        "Été & Co;Été & Co"
      })
  void altersOnlyUnsafeNames(String name, String stored) throws IOException {
    map("none", named("one", name)).complete();
    assertThat(names()).containsExactly(stored);
    assertThat(Files.getLastModifiedTime(out().resolve(stored)).toInstant())
        .isEqualTo(Sample.MODIFIED);
  }

  @Test
  void cutsLongNamesByBytesAndKeepsTheExtension() throws IOException {
    map("json", named("one", "😀".repeat(100) + ".pdf"), named("two", "😀".repeat(101) + ".pdf"))
        .complete();
    assertThat(names())
        .hasSize(4)
        .allMatch(
            name ->
                name.getBytes(UTF_8).length <= 255
                    && name.matches("😀+~\\w{8}\\.pdf(\\.meta\\.json)?"));
  }

  @Test
  void givesAnyNamesSafeAndDistinctPaths() throws IOException {
    Random random = new Random(7);
    List<String> bits =
        List.of(
            "a",
            "A",
            ".",
            "..",
            "/",
            "\\",
            " ",
            "con",
            "é",
            "e\u0301",
            ":",
            "\0",
            "ß",
            "ss",
            ".meta.json",
            "x".repeat(130));
    Supplier<String> name =
        () ->
            random
                .ints(1 + random.nextInt(3), 0, bits.size())
                .mapToObj(bits::get)
                .collect(Collectors.joining());
    Sample[] samples =
        IntStream.range(0, 400)
            .mapToObj(
                number ->
                    Sample.of("key" + number)
                        .at(Stream.generate(name).limit(random.nextInt(3)).toList(), name.get()))
            .toArray(Sample[]::new);
    TestMap map = map("json", samples).with("batchSize", 20);
    map.complete();
    assertThat(names().stream().map(Claims::fold).distinct())
        .hasSize(800)
        .noneMatch(
            path ->
                Pattern.compile("[\\\\:\\x00]|[. ](/|$)|(^|/)con(\\.|/|$)").matcher(path).find());
    assertThat(map.verify().same()).isEqualTo(400);
  }

  @Test
  void neverTouchesAnothersFileOrItsLookAlike() throws IOException {
    Files.createDirectories(out());
    List<Path> foreign =
        Stream.of("a.txt", "B.TXT", "c.txt.meta.json", "inbox").map(out()::resolve).toList();
    for (Path file : foreign) {
      Files.writeString(file, "theirs");
    }
    TestMap map =
        map(
            "json",
            named("a", "a.txt"),
            named("b", "b.txt"),
            named("c", "c.txt"),
            Sample.of("d.txt"));
    String run = map.complete().runId();
    assertThat(map.report()).hasSize(4).allMatch(line -> line.target().contains("~"));
    map.rollback(run);
    try (Stream<Path> left = Files.list(out())) {
      assertThat(left.toList())
          .containsExactlyInAnyOrderElementsOf(foreign)
          .allSatisfy(file -> assertThat(file).hasContent("theirs"));
    }
  }

  @Test
  void followsNoLinkOutOfTheTarget() throws IOException {
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Files.createSymbolicLink(Files.createDirectories(out()).resolve("inbox"), elsewhere);
    map("none", Sample.of("one")).complete();
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void adoptsItsFilesAfterTheLedgerIsLostAndNeverRollsThemBack() throws IOException {
    Sample one = named("one", "same.txt");
    Sample twin = named("two", "same.txt").withSeed(one.seed());
    map("none", one, twin).complete();
    List<String> before = names();
    FileUtils.deleteDirectory(folder.resolve("state").toFile());
    TestMap map = map("none", twin, one);
    RunSummary again = map.complete();
    assertThat(again.documents()).isZero();
    assertThat(map.rollback(again.runId()).kept()).isEqualTo(2);
    assertThat(names()).isEqualTo(before);
  }

  @Test
  void anotherJobGetsItsOwnFile() throws IOException {
    map("none", named("one", "a.txt")).complete();
    map("none", named("one", "a.txt")).with("name", "other").asNewJob().complete();
    assertThat(names()).hasSize(2);
  }

  @Test
  void newMetadataRewritesOnlyTheSidecar() throws IOException {
    Sample sample = named("one", "a.txt");
    map("json", sample).complete();
    map("json", sample.withProperties(Map.of("title", "New")).withBrokenReads(99)).complete();
    Map<String, Object> sidecar = Json.object(Files.readString(out().resolve("a.txt.meta.json")));
    assertThat(sidecar)
        .containsEntry("properties", Map.of("title", "New"))
        .containsEntry("parent", null)
        .containsEntry(
            "contents",
            List.of(
                Map.of(
                    "role",
                    "primary",
                    "path",
                    "a.txt",
                    "mimeType",
                    "message/rfc822",
                    "size",
                    700,
                    "sha256",
                    sample.digest().sha256())));
  }

  @Test
  void followsAMoveWithoutReadingAgain() throws IOException {
    Sample sample = named("one", "a.txt");
    map("json", sample).complete();
    TestMap moved = map("json", sample.at(List.of("new"), "b.txt").withBrokenReads(99));
    moved.complete();
    assertThat(names()).containsExactly("new/b.txt", "new/b.txt.meta.json");
    assertThat(Digest.of(out().resolve("new/b.txt"))).isEqualTo(sample.digest());
  }

  @Test
  void anEditedFileIsAConflictUntilItIsRepaired() throws IOException {
    Sample changed = named("one", "a.txt").withSeed(5);
    String first = map("none", named("one", "a.txt")).complete().runId();
    Files.writeString(out().resolve("a.txt"), "edited");
    TestMap map = map("none", changed);
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes()).map(cause -> cause.cause()).containsExactly("conflict");
    assertThat(map.rollback(first).refused()).isEqualTo(1);
    assertThat(out().resolve("a.txt")).hasContent("edited");
    map.repair();
    assertThat(Digest.of(out().resolve("a.txt"))).isEqualTo(changed.digest());
  }

  @Test
  void stopsWhenTheTargetHasBeenEmptied() throws IOException {
    TestMap map = map("none", Sample.of("one"));
    map.complete();
    FileUtils.deleteDirectory(out().toFile());
    assertThat(map.run().error()).contains("emptied", "verify --repair");
    map.repair();
    assertThat(names()).containsExactly("inbox/one");
  }

  @Test
  void stopsWhenTheTargetIsNoFolder() throws IOException {
    Files.writeString(out(), "a file");
    assertThat(map("none", Sample.of("one")).run().error())
        .contains("Cannot write to " + out(), "is in the way");
  }

  @Test
  void completesADocumentThatWasHalfPublished() throws IOException {
    TestMap map = map("json", named("one", "a.txt"));
    Object crashing =
        List.of(
            TestMap.type("FileSink", "directory", out(), "sidecar", "json"), TestMap.type("Crash"));
    try (MapProcess process =
        map.with("steps", crashing)
            .start("-XX:TieredStopAtLevel=1", "-Ddrover.test.crashAtBatch=1")) {
      assertThat(process.awaitExit()).isEqualTo(137);
    }
    Files.delete(out().resolve("a.txt.meta.json"));
    String run = map.complete().runId();
    assertThat(names()).containsExactly("a.txt", "a.txt.meta.json");
    assertThat(map.rollback(run).removed()).isEqualTo(1);
  }

  @Test
  void aLostLedgerDoublesNothingEvenIfMetadataHasChanged() throws IOException {
    Sample sample = named("one", "a.txt");
    map("json", sample).complete();
    FileUtils.deleteDirectory(folder.resolve("state").toFile());
    TestMap map = map("json", sample.withProperties(Map.of("title", "New")));
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).error()).contains("--take-over");
    assertThat(out().resolve("a.txt.meta.json")).content().doesNotContain("New");
    map.rollback(map.takeOver().complete().runId());
    assertThat(names()).containsExactly("a.txt", "a.txt.meta.json");
    assertThat(out().resolve("a.txt.meta.json")).content().contains("New");
    assertThat(map.verify().same()).isEqualTo(1);
  }

  @Test
  void aMoveLeavesNoEmptyFolderBehind() {
    map("none", Sample.of("one")).complete();
    map("none", Sample.of("one").at(List.of("new"), "one")).complete();
    assertThat(out().toFile().list()).containsExactly("new");
  }

  @Test
  void restoresWhatAKilledRollbackHadRemoved() throws IOException {
    TestMap map = map("none", named("one", "a.txt"));
    map.complete();
    map.withEngine(
        (engine, loaded) -> {
          Delivery.Key key =
              ReportedJob.of(engine, loaded)
                  .items()
                  .byKey("one")
                  .orElseThrow()
                  .receipts()
                  .get(0)
                  .key();
          engine.ledger().receipts().expire(List.of(key));
          engine.ledger().items().reopen(List.of(key.item()));
          return key;
        });
    Files.delete(out().resolve("a.txt"));
    map.complete();
    assertThat(names()).containsExactly("a.txt");
  }

  @Test
  void aFolderInThePlaceOfAFileFailsThatItemAlone() throws IOException {
    map("none", named("one", "a.txt"), named("two", "b.txt")).complete();
    Files.delete(out().resolve("a.txt"));
    Files.createDirectories(out().resolve("a.txt/theirs"));
    TestMap map = map("none", named("one", "a.txt").withSeed(1), named("two", "b.txt").withSeed(2));

    RunSummary run = map.run();

    assertThat(List.of(run.delivered(), run.failed())).containsExactly(1L, 1L);
    assertThat(map.repair().failed()).isEqualTo(1);
    assertThat(out().resolve("a.txt/theirs")).isDirectory();
  }

  @Test
  void aNewLetterCaseIsAMove() throws IOException {
    map("json", named("one", "REPORT.txt")).complete();
    Assumptions.assumeTrue(
        Files.notExists(out().resolve("report.txt")), "This disk ignores letter case");
    map("json", named("one", "report.txt")).complete();
    assertThat(names()).containsExactly("report.txt", "report.txt.meta.json");
  }

  @Test
  void newRulesThatSwapAndMergePathsComeTrueAndTheIndexFollows() throws IOException {
    Map<String, Object> index =
        TestMap.type(
            "IndexSink", "file", folder.resolve("index.csv"), "fields", List.of("key", "target"));
    TestMap map = map("none", named("a", "a"), named("b", "b"), named("c", "c"));
    map.with("steps", List.of(TestMap.type("FileSink", "directory", out()), index)).complete();
    TestMap swapped =
        map.with(
            "steps",
            List.of(
                TestMap.type("FileSink", "directory", out(), "path", "${name == 'a' ? 'b' : 'a'}"),
                index));
    List<String> planned =
        swapped.plan().stream()
            .filter(row -> row.action() == PlanRow.Action.MOVE)
            .map(PlanRow::target)
            .toList();

    assertThat(swapped.redeliver().status()).isEqualTo(RunSummary.Status.COMPLETE);

    assertThat(Trees.files(out()))
        .map(Path::toString)
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(planned);
    assertThat(Digest.of(out().resolve("b"))).isEqualTo(Sample.of("a").digest());
    assertThat(Digest.of(out().resolve("a"))).isEqualTo(Sample.of("b").digest());
    assertThat(Files.readString(folder.resolve("index.csv")).replace("\"", "").lines())
        .contains("a," + out().resolve("b"), "b," + out().resolve("a"));
    assertThat(swapped.signOff().signedOff()).isTrue();
    assertThat(swapped.plan()).hasSize(6).allMatch(row -> row.action() == PlanRow.Action.UNCHANGED);
  }
}
