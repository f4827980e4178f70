package dev.drover.files.source;

import static dev.drover.testkit.TestMap.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.files.system.FileModes;
import dev.drover.testkit.Interruption;
import dev.drover.testkit.Sample;
import dev.drover.testkit.Samples;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a source of files takes, and what it leaves alone. */
class SourceAccessTest {
  @TempDir Path folder;

  private Path write(String path, String text) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Path share() {
    return folder.resolve("share");
  }

  private Path out() {
    return folder.resolve("out");
  }

  private TestMap map(Map<String, Object> source) {
    return TestMap.of(folder, source, List.of(type("FileSink", "directory", out())));
  }

  private TestMap map() {
    return map(type("FileSource", "directory", share()));
  }

  @Test
  void aLinkOutOfTheSourceFailsUntilThatPlaceIsAllowed() throws IOException {
    Path inside = write("share/a.txt", "alpha");
    Path key = write("outside/key", "key");
    Files.createSymbolicLink(share().resolve("folder"), key.getParent());
    Files.createSymbolicLink(share().resolve("file"), key);
    Files.createSymbolicLink(share().resolve("near"), inside);
    TestMap map = map();
    assertThat(map.run().failed()).isEqualTo(2);
    assertThat(map.causes().get(0).error()).contains("alsoRead");
    assertThat(out().toFile().list()).containsExactlyInAnyOrder("a.txt", "near");
    map(type("FileSource", "directory", share(), "alsoRead", List.of(key.getParent()))).complete();
    assertThat(out().resolve("folder/key")).hasContent("key");
  }

  @Test
  void soDoesAPathInAnIndex() throws IOException {
    Path key = write("outside/key", "key");
    write("share/a.txt", "alpha");
    Files.createSymbolicLink(share().resolve("link"), key.getParent());
    Path index =
        write("share/index.csv", "id,file\n1,a.txt\n2,../outside/key\n3," + key + "\n4,link/key\n");
    TestMap map = map(type("CsvSource", "file", index, "contentColumn", "file", "keyColumn", "id"));
    assertThat(map.run().failed()).isEqualTo(3);
    assertThat(out().toFile().list()).containsExactlyInAnyOrder("a.txt", "a.txt.meta.json");
  }

  @Test
  void theStateFolderIsNoSource() throws IOException {
    write("share/a.txt", "alpha");
    TestMap.of(
            share(),
            type("FileSource", "directory", share()),
            List.of(type("FileSink", "directory", out())))
        .complete();
    assertThat(share().resolve("state/ledger.db")).exists();
    assertThat(out().toFile().list()).containsExactly("a.txt");
  }

  @Test
  void aTargetInsideTheSourceMustBeExcluded() {
    assertThatThrownBy(map(type("FileSource", "directory", folder))::load)
        .hasMessageContaining("inside the source");
    assertThat(
            map(type("FileSource", "directory", folder, "exclude", List.of("out")))
                .load()
                .warnings())
        .isEmpty();
  }

  @Test
  void otherContentOfTheSameSizeAndTimeIsCopiedAndEqualContentIsNot() throws IOException {
    FileTime time = FileTime.fromMillis(1_000_000_000_000L);
    Path one = Files.setLastModifiedTime(write("share/1.txt", "pay 100"), time);
    Path two = Files.setLastModifiedTime(write("share/2.txt", "pay 200"), time);
    map().complete();
    Files.move(
        Files.setLastModifiedTime(write("new", "pay 900"), time),
        one,
        StandardCopyOption.REPLACE_EXISTING);
    Files.move(
        Files.setLastModifiedTime(write("new", "pay 200"), time),
        two,
        StandardCopyOption.REPLACE_EXISTING);
    RunSummary delta = map().complete();
    assertThat(List.of(delta.delivered(), delta.unchanged())).containsExactly(1L, 1L);
    assertThat(out().resolve("1.txt")).hasContent("pay 900");
  }

  @Test
  void emptyFoldersArriveWhereFoldersAreMirroredAndGoWithARollback() throws IOException {
    write("share/a.txt", "alpha");
    Files.createDirectories(share().resolve("x/y"));
    TestMap map =
        map()
            .with(
                "steps",
                List.of(
                    type("FileSink", "directory", out()),
                    type("FileSink", "directory", folder.resolve("flat"), "path", "${name}")));
    RunSummary run = map.complete();
    assertThat(run.listed()).isEqualTo(1);
    assertThat(out().resolve("x/y")).isEmptyDirectory();
    assertThat(folder.resolve("flat").toFile().list()).containsExactly("a.txt");
    map.rollback(run.runId());
    assertThat(out()).isEmptyDirectory();
  }

  @Test
  void aShareMountedElsewhereIsCarriedOverAndAnotherShareIsNot() throws IOException {
    for (String name : List.of("a", "b", "c")) {
      write("share/" + name, name);
      write("other/" + name + "2", name);
    }
    write("other/a", "a");
    map().complete();
    TestMap moved =
        map(type("FileSource", "directory", Files.move(share(), folder.resolve("moved"))));
    assertThat(moved.run().error()).contains("--carry-over");
    assertThat(moved.carryOver().complete().unchanged()).isEqualTo(3);
    assertThat(out().toFile().list()).hasSize(3);
    assertThat(map(type("FileSource", "directory", folder.resolve("other"))).complete().delivered())
        .isEqualTo(4);
  }

  @Test
  void aFolderRenamedDuringARunIsDeliveredUnderItsNewName() throws IOException {
    write("share/a.txt", "alpha");
    write("share/old/b.txt", "bravo");
    Interruption interruption = Interruption.create();
    interruption.next(() -> Files.move(share().resolve("old"), share().resolve("new")));
    RunSummary run =
        map()
            .with("steps", List.of(interruption.step(), type("FileSink", "directory", out())))
            .with("batchSize", 1)
            .with("threads", 1)
            .complete();
    assertThat(List.of(run.delivered(), run.vanished())).containsExactly(2L, 1L);
    assertThat(out().resolve("new/b.txt")).hasContent("bravo");
  }

  @Test
  void anIndexThatIsCutWhileItIsReadIsAnError() throws IOException {
    Path file = write("index.csv", "id\n1\n2\n");
    IndexFile index = new IndexFile(file, UTF_8, null, List.of("id"));
    assertThatThrownBy(
            () -> index.read(row -> Uncheck.run(() -> Files.writeString(file, "id\n1\n"))))
        .hasMessageContaining("changed while");
  }

  @Test
  void aDeepChainArrivesAndOnePastTheLimitFailsAlone() throws IOException {
    List<Sample> samples =
        new ArrayList<>(List.of(Sample.of("abyss").at(Collections.nCopies(20_000, "d"), "x")));
    IntStream.range(0, 20)
        .forEach(
            step ->
                samples.add(Sample.of("deep" + step).at(Collections.nCopies(50 * step, "d"), "x")));
    TestMap map = map(Samples.source(folder, samples));
    assertThat(map.run().delivered()).isEqualTo(20);
    assertThat(map.causes().get(0).error()).contains("20000 folders");
  }

  @Test
  void aTargetThatIsTheSourceUnderAnotherNameIsRefused() throws IOException {
    write("share/a.txt", "alpha");
    Files.createSymbolicLink(out(), share());
    assertThatThrownBy(map()::load).hasMessageContaining("inside the source");
    TestMap below =
        map(type("FileSource", "directory", out()))
            .with("steps", List.of(type("FileSink", "directory", share().resolve("new/copy"))));
    assertThatThrownBy(below::load).hasMessageContaining("inside the source");
  }

  @Test
  void aFileThatOnlySeemsChangedIsNoConflictWithAnEditedOrRemovedCopy() throws IOException {
    List<Path> files = List.of(write("share/a.txt", "alpha"), write("share/b.txt", "bravo"));
    TestMap map = map();
    map.complete();
    write("out/a.txt", "edit");
    map.verify();
    Files.delete(out().resolve("b.txt"));
    for (Path file : files) {
      Files.setAttribute(file, "unix:mode", 0600);
    }
    assertThat(map.complete().unchanged()).isEqualTo(2);
    assertThat(out().resolve("a.txt")).hasContent("edit");
    assertThat(FileModes.of(out().resolve("a.txt")).bits()).isEqualTo(0600);
    // The finding of the last verification still stands.
    assertThat(map.run(RunOptions.of(RunOptions.Mode.REPAIR)).delivered()).isEqualTo(1);
    assertThat(out().resolve("a.txt")).hasContent("alpha");
  }

  @Test
  void aRepairSetsAsideTheLastCopyOfAFileWhoseNameIsUsedAgain() throws IOException {
    Path first = write("share/a.txt", "first");
    write("share/b.txt", "bravo");
    TestMap map =
        map().with("steps", List.of(type("FileSink", "directory", out(), "sidecar", "json")));
    map.complete();
    Files.delete(first);
    map.complete();
    write("share/a.txt", "second");
    Files.delete(out().resolve("a.txt.meta.json"));
    map.repairMissing();
    assertThat(out().resolve("a.txt")).hasContent("second");
    assertThat(map.setAside()).singleElement().satisfies(it -> assertThat(it).hasContent("first"));
  }

  @Test
  void equalBytesStayUnchangedBesideAnIndex() throws IOException {
    Path file = write("share/a.txt", "alpha");
    TestMap map =
        map()
            .with(
                "steps",
                List.of(
                    type("FileSink", "directory", out()),
                    type("IndexSink", "file", folder.resolve("index.csv"))));
    map.complete();
    Files.move(
        Files.setLastModifiedTime(write("new", "alpha"), Files.getLastModifiedTime(file)),
        file,
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(map.complete().unchanged()).isEqualTo(1);
  }

  @Test
  void aMovedShareIsKnownDespiteEditsAndWhatTheyReplaceIsSetAsideOnce() throws IOException {
    write("share/a", "first");
    write("share/b", "bravo");
    map().complete();
    TestMap moved =
        map(type("FileSource", "directory", Files.move(share(), folder.resolve("moved"))));
    write("moved/a", "second");
    assertThat(moved.run().error()).contains("--carry-over");
    moved.carryOver().complete();
    write("moved/b", "an ordinary edit");
    moved.complete();
    assertThat(out().toFile().list()).containsExactlyInAnyOrder("a", "b");
    assertThat(moved.setAside())
        .singleElement()
        .satisfies(it -> assertThat(it).hasContent("first"));
  }

  @Test
  void aRollbackLeavesACopyWhoseNameMayStandForAnotherFileInAMovedSource() throws IOException {
    write("share/a", "first");
    write("share/b", "bravo");
    String run = map().complete().runId();
    TestMap moved =
        map(type("FileSource", "directory", Files.move(share(), folder.resolve("moved"))));
    write("moved/a", "second");
    assertThat(moved.run().error()).contains("--carry-over");
    assertThat(moved.carryOver().rollback(run).refused()).isOne();
    assertThat(out().resolve("a")).hasContent("first");
  }

  @Test
  void aLinkInTheTargetIsNoCopyAndNothingIsRemovedThroughOne() throws IOException {
    Path a = write("share/a", "alpha");
    Path b = write("share/d/b", "bravo");
    RunSummary run = map().complete();
    for (String path : List.of("a", "d/b", "d")) {
      Files.delete(out().resolve(path));
    }
    Files.createSymbolicLink(out().resolve("a"), a);
    assertThat(map().verify().different()).isEqualTo(1);
    Files.createSymbolicLink(out().resolve("d"), b.getParent());
    assertThat(map().rollback(run.runId()).refused()).isEqualTo(2);
    assertThat(b).hasContent("bravo");
  }

  @Test
  void aFolderOfCopiesThatBecomesALinkToTheSourceDoesNotVerify() throws IOException {
    Path original = write("share/hr/a.txt", "alpha");
    map().complete();
    FileUtils.deleteDirectory(out().resolve("hr").toFile());
    Files.createSymbolicLink(out().resolve("hr"), original.getParent());
    assertThat(map().verify().different()).isEqualTo(1);
  }
}
