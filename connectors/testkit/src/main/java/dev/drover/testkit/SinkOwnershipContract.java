package dev.drover.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Digest;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/**
 * The part of {@link SinkContract} which proves that a sink destroys nobody's work, and no last
 * copy.
 */
abstract class SinkOwnershipContract extends SinkDeliveryContract {
  @Test
  final void anUpdateSparesAnEdit() throws Exception {
    TestMap map = map(List.of(Sample.of("edited")));
    map.complete();
    List<Digest> edit = edit(map);
    TestMap later = map(List.of(Sample.of("edited").withSeed(42)));
    assertThat(later.run().status()).isEqualTo(RunSummary.Status.INCOMPLETE);
    later.run(RunOptions.of(RunOptions.Mode.RUN).withRedeliver(true));
    later.repairMissing();
    assertThat(stored()).containsAll(edit);
    assertThat(later.verify().clean()).isFalse();
  }

  @Test
  final void anUpdateSparesAnEditMadeAfterItWasStaged() throws Exception {
    Interruption interruption = Interruption.create();
    List<Map<String, Object>> steps = List.of(interruption.step(), sink());

    TestMap map = map(List.of(Sample.of("edited"), Sample.of("other")));
    map.with("steps", steps).complete();
    // Outside a run, so that the test is skipped if the target cannot be edited.
    alter(target(map, "other"));
    String target = target(map, "edited");
    List<Digest> edits = new ArrayList<>();
    interruption.next(
        () -> {
          alter(target);
          edits.addAll(stored());
        });
    RunSummary run =
        map(List.of(Sample.of("edited").withSeed(42), Sample.of("other")))
            .with("steps", steps)
            .run();
    assertThat(interruption.happened()).isTrue();
    List<Digest> left = new ArrayList<>(stored());
    assertThat(edits).as("%s", run).allMatch(left::remove);
    assertThat(run.status()).isEqualTo(RunSummary.Status.INCOMPLETE);
  }

  @Test
  final void aRollbackSparesAnEdit() throws Exception {
    TestMap map = map(List.of(Sample.of("edited")));
    String run = map.complete().runId();
    List<Digest> edit = edit(map);
    map.rollback(run);
    assertThat(stored()).containsAll(edit);
  }

  @Test
  final void aRepairKeepsTheEditThatItReplaces() throws Exception {
    Sample sample = Sample.of("edited");
    TestMap map = map(List.of(sample));
    map.complete();
    List<Digest> edit = edit(map);
    RunSummary repair = map.repair();
    assertKept(map, edit);
    assertThat(stored().contains(sample.digest()))
        .as("%s", repair)
        .isEqualTo(repair.status() == RunSummary.Status.COMPLETE);
  }

  @Test
  final void aKeyUsedAgainCostsNoLastCopy() throws Exception {
    Sample first = Sample.of("scan");
    Sample other = Sample.of("other");
    map(List.of(first, other)).complete();
    map(List.of(other)).complete();
    TestMap map = map(List.of(first.withSeed(42), other));
    RunSummary run = map.run();
    assertKept(map, List.of(first.digest()));
    assertThat(stored().contains(first.withSeed(42).digest()))
        .as("%s", run)
        .isEqualTo(run.status() == RunSummary.Status.COMPLETE);
  }

  @Test
  final void whatItAdoptedIsNeitherReplacedNorRemoved() throws Exception {
    Sample original = Sample.of("signed");
    map(List.of(original)).complete();
    FileUtils.deleteDirectory(folder().resolve("state").toFile());
    RunSummary adoption = map(List.of(original)).run();
    Assumptions.assumeTrue(
        adoption.delivered() == 1 && adoption.documents() == 0, "This sink adopts nothing");
    TestMap map = map(List.of(original.withSeed(42)));
    RunSummary update = map.run();
    map.rollback(update.runId());
    map.rollback(adoption.runId());
    assertThat(stored()).contains(original.digest());

    map.takeOver().complete();
    assertThat(stored()).contains(original.withSeed(42).digest());
  }

  @Test
  final void aStrayIsNotedAndLeftAlone() throws Exception {
    TestMap map = map(Sample.many(2));
    map.complete();
    addStray();
    List<Digest> before = stored();

    assertThat(map.signOff().notes())
        .filteredOn(note -> note.kind().equals("stray"))
        .singleElement()
        .satisfies(note -> assertThat(note.count()).isEqualTo(1));

    assertThat(stored()).containsExactlyInAnyOrderElementsOf(before);
  }

  private void assertKept(TestMap map, List<Digest> digests) throws Exception {
    List<Digest> kept = new ArrayList<>(stored());
    for (Path file : map.setAside()) {
      kept.addAll(setAside(file));
    }
    assertThat(kept).as("In the target, or set aside").containsAll(digests);
  }

  private static String target(TestMap map, String key) {
    return requireNonNull(
        map.report().stream()
            .filter(line -> line.key().equals(key))
            .findFirst()
            .orElseThrow()
            .target());
  }

  /** Edits the document with the key "edited", and gives what that added to the target. */
  private List<Digest> edit(TestMap map) throws Exception {
    List<Digest> before = stored();
    alter(target(map, "edited"));
    List<Digest> added = stored().stream().filter(digest -> !before.contains(digest)).toList();
    assertThat(added).as("What alter has added").isNotEmpty();
    return added;
  }
}
