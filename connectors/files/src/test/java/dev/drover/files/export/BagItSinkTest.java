package dev.drover.files.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.api.Digest;
import dev.drover.api.Sidecar;
import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.testkit.Sample;
import dev.drover.testkit.SinkContract;
import dev.drover.testkit.TestMap;
import gov.loc.repository.bagit.reader.BagReader;
import gov.loc.repository.bagit.verify.BagVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BagItSinkTest extends SinkContract {
  private Path bag() {
    return folder().resolve("bag");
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
    if (Files.exists(bag().resolve("bagit.txt"))) {
      validated();
    }
    return Trees.digests(bag().resolve("data"), Sidecar.SUFFIX);
  }

  @Override
  protected void lose(String target) throws IOException {
    Files.delete(Path.of(target));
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
}
