package dev.drover.files.export.bagit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.api.Digest;
import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.files.LocalSinkContract;
import dev.drover.files.export.Trees;
import dev.drover.store.Sidecar;
import dev.drover.testkit.Sample;
import dev.drover.testkit.Samples;
import dev.drover.testkit.TestMap;
import gov.loc.repository.bagit.reader.BagReader;
import gov.loc.repository.bagit.verify.BagVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BagItSinkTest extends LocalSinkContract {
  private boolean edited;

  private Path bag() {
    return folder().resolve("bag");
  }

  @Override
  protected Path payload() {
    return bag().resolve("data");
  }

  @Override
  protected Map<String, Object> sink() {
    return TestMap.type(
        "BagItSink",
        "directory",
        bag(),
        "unsafeNames",
        "replace",
        "info",
        Map.of("Source-Organization", "Archiv Köln\nPayload-Oxum: 1.1"));
  }

  /** Whenever the suite looks at a bag that claims to be finished, the validator does too. */
  @Override
  protected List<Digest> stored() throws Exception {
    if (!edited
        && Files.exists(bag().resolve("bagit.txt"))
        && Files.readString(bag().resolve("bag-info.txt")).contains("Bagging-Date")) {
      validated();
    }
    return Trees.digests(payload(), Sidecar.SUFFIX);
  }

  @Override
  protected void alter(String target) throws IOException {
    super.alter(target);
    edited = true;
  }

  private gov.loc.repository.bagit.domain.Bag validated() throws Exception {
    var read = new BagReader().read(bag());
    BagVerifier.quicklyVerify(read);
    try (BagVerifier verifier = new BagVerifier()) {
      verifier.isValid(read, false);
    }
    return read;
  }

  @Test
  void staysValidThroughADeltaThatAddsChangesAndMoves() throws Exception {
    map(List.of(Sample.of("a"), Sample.of("b"))).complete();

    map(List.of(
            Sample.of("a").withSize(9), Sample.of("b").at(List.of("moved"), "b"), Sample.of("c")))
        .complete();

    var read = validated();
    assertThat(read.getPayLoadManifests().iterator().next().getFileToChecksumMap()).hasSize(6);
    assertThat(read.getMetadata().get("Drover-Complete")).containsExactly("true");
    assertThat(read.getMetadata().get("Payload-Oxum")).hasSize(1);
  }

  @Test
  void refusesNamesThatValidatorsDisagreeOnAndSaysThatTheBagIsIncomplete() throws Exception {
    TestMap map =
        map(List.of(Sample.of("100%"), Sample.of("a\u2028b"), Sample.of("plain")))
            .with("steps", List.of(TestMap.type("BagItSink", "directory", bag())));

    assertThat(map.run().failed()).isEqualTo(2);

    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("unsafe-name");
    assertThat(validated().getMetadata().get("Drover-Complete")).containsExactly("false");
  }

  @Test
  void namesAStrayFile() throws Exception {
    TestMap map = map(Sample.many(2));
    map.complete();
    Files.writeString(bag().resolve("data/Thumbs.db"), "");

    assertThatThrownBy(this::validated).isInstanceOf(Exception.class);
    assertThat(map.verify().clean()).isFalse();
    assertThat(map.run().status()).isEqualTo(RunSummary.Status.INCOMPLETE);
    assertThat(map.warnings()).anyMatch(warning -> warning.contains("Thumbs.db"));
  }

  @Test
  void repairsADamagedManifest() throws Exception {
    TestMap map = map(Sample.many(3));
    map.complete();
    Files.writeString(bag().resolve("manifest-sha256.txt"), "");

    assertThat(map.verify()).isEqualTo(new Verification(2, 1, 0, 0));
    map.repair();

    validated();
    assertThat(map.verify().clean()).isTrue();
  }

  @Test
  void leavesAnotherJobsBagAloneButAdoptsItsOwnAfterALostLedger() throws Exception {
    TestMap map = map(Sample.many(2));
    map.complete();

    assertThat(map.with("name", "other").run().status()).isEqualTo(RunSummary.Status.FAILED);
    assertThat(stored()).hasSize(2);

    Files.move(folder().resolve("state"), folder().resolve("lost"));
    map.complete();
    assertThat(stored()).hasSize(2);
  }

  @Test
  void refusesLabelsThatWouldBreakTheInfoFile() {
    assertThatThrownBy(
            () ->
                map(List.of())
                    .with(
                        "steps",
                        List.of(
                            TestMap.type(
                                "BagItSink",
                                "directory",
                                bag(),
                                "info",
                                Map.of("a: b", "", "payload-oxum", "1.1"))))
                    .load())
        .hasMessageContainingAll("no colon", "payload-oxum itself");
  }

  @Test
  void anEditedTagFileIsAConflictUntilARepairSetsItAside() throws Exception {
    TestMap map = map(Sample.many(2));
    map.complete();
    Path info =
        Files.writeString(
            bag().resolve("bag-info.txt"), "Contact-Name: Archive\n", StandardOpenOption.APPEND);
    assertThat(map.run().error()).contains("bag-info.txt", "verify --repair");
    assertThat(info).content().contains("Contact-Name");
    map.repair();
    validated();
    assertThat(map.setAside())
        .singleElement()
        .satisfies(file -> assertThat(file).content().contains("Contact-Name"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofJobsThatStartAtOnceOneGetsTheBag(boolean oneLedger) throws Exception {
    List<CompletableFuture<RunSummary>> runs = new ArrayList<>();
    for (int job = 0; job < 4; job++) {
      Path own = folder().resolve("job" + job);
      List<Sample> samples = List.of(Sample.of("a" + job), Sample.of("b" + job));
      TestMap map =
          TestMap.of(oneLedger ? folder() : own, Samples.source(own, samples), List.of(sink()));
      runs.add(CompletableFuture.supplyAsync(map::run, task -> new Thread(task).start()));
    }
    assertThat(runs).map(run -> run.join().status()).containsOnlyOnce(RunSummary.Status.COMPLETE);
    assertThat(stored()).hasSize(2);
  }

  @Override
  protected void addStray() throws IOException {
    super.addStray();
    edited = true;
  }
}
