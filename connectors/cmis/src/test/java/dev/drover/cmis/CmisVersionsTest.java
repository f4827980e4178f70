package dev.drover.cmis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.Permission;
import dev.drover.api.Version;
import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.testkit.Scripted;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CmisVersionsTest {
  @RegisterExtension final Cmis cmis = new Cmis();
  @TempDir Path folder;
  private final Scripted source = Scripted.create();

  private TestMap delivered(String... labels) {
    source.put("a", Scripted.series("a", labels));
    TestMap map = cmis.into(folder, source.source());
    map.complete();
    return map;
  }

  private List<String> texts() {
    return cmis.versions("/a").stream().map(Cmis::text).toList();
  }

  @Test
  void aDeltaAddsOnlyTheMissingVersionsAndItsRollbackRemovesThem() {
    TestMap map = delivered("1.0", "1.1");
    int writes = cmis.server().writes();
    source.put("a", Scripted.series("a", "1.0", "1.1", "2.0"));

    RunSummary delta = map.complete();

    assertThat(delta.documents()).isEqualTo(1);
    assertThat(cmis.server().writes() - writes).as("a check-out and a check-in").isEqualTo(2);
    assertThat(cmis.versions("/a"))
        .map(version -> version.getVersionLabel())
        .isEqualTo(texts())
        .containsExactly("1.0", "1.1", "2.0");
    assertThat(map.verify()).isEqualTo(new Verification(3, 0, 0, 0));

    assertThat(map.rollback(delta.runId()).removed()).isEqualTo(1);
    assertThat(texts()).containsExactly("1.0", "1.1");
    map.complete();
    assertThat(texts()).containsExactly("1.0", "1.1", "2.0");
  }

  @Test
  void aLongSeriesRollsBackWhole() {
    TestMap map = delivered("1.0", "2.0", "9.0", "10.0");

    assertThat(map.rollback(map.report().get(0).runId()).removed()).isEqualTo(4);

    assertThat(cmis.documents()).isEmpty();
  }

  @Test
  void survivesTheLossOfEachRequestAndOfEachReply() {
    Content pdf =
        new Content(
            Content.Role.RENDITION,
            "application/pdf",
            1,
            Map.of("extension", "pdf"),
            Bytes.of(new byte[1]));
    List<Document> series = Scripted.series("a", "1.0", "1.1", "2.0");
    series.replaceAll(
        version ->
            version
                .withFolder(List.of("x"))
                .withPermissions(
                    List.of(new Permission(Permission.Kind.ALLOW, "ada", List.of("read")))));
    Document last = series.get(2);
    series.set(
        2,
        last.withName("b")
            .withOtherFolders(List.of(List.of("y")))
            .withContents(List.of(last.contents().get(0), pdf)));
    source.put("a", series);
    cmis.into(folder, source.source(), "principals", Map.of("*", "*")).complete();
    int writes = cmis.server().writes();

    for (int fault = 0; fault < 2 * writes; fault++) {
      cmis.server().clear();
      cmis.server().failWrite(fault / 2 + 1, fault % 2 == 1);
      TestMap map =
          cmis.into(
              folder.resolve("fault" + fault), source.source(), "principals", Map.of("*", "*"));

      map.complete();

      assertThat(cmis.documents().keySet())
          .as("fault %d", fault)
          .containsExactly("/x/b", "/x/b (2.0).rendition.pdf", "/y/b");
      assertThat(cmis.versions("/x/b"))
          .as("fault %d", fault)
          .map(Cmis::text)
          .containsExactly("1.0", "1.1", "2.0");
      assertThat(cmis.documents().values())
          .map(cmis::access)
          .as("fault %d", fault)
          .containsOnly(Map.of("ada", List.of("cmis:read")));
      assertThat(map.verify()).as("fault %d", fault).isEqualTo(new Verification(3, 0, 0, 0));
    }
  }

  @Test
  void addsNothingAfterSomeoneElsesVersionOrCheckOut() {
    TestMap map = delivered("1.0");
    source.put("a", Scripted.series("a", "1.0", "2.0"));
    var workingCopy = cmis.document("/a").checkOut();

    map.run();
    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("checked-out");

    cmis.client()
        .getBinding()
        .getVersioningService()
        .cancelCheckOut("test", workingCopy.getId(), null);
    cmis.checkIn("/a", "theirs");
    map.run();
    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("conflict");
    assertThat(texts()).containsExactly("1.0", "theirs");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void repairsADeletedSeriesOrNewestVersion(boolean whole) {
    TestMap map = delivered("1.0", "2.0");
    cmis.versions("/a").get(1).delete(whole);

    map.repair();

    assertThat(texts()).as("%s", map.causes()).containsExactly("1.0", "2.0");
    assertThat(map.verify().clean()).isTrue();
  }

  @Test
  void adoptsASeriesAfterALostLedgerAndGoesOnWithIt() throws IOException {
    delivered("1.0", "2.0");
    Files.move(folder.resolve("state"), folder.resolve("lost"));

    delivered("1.0", "2.0", "3.0");

    assertThat(cmis.documents()).hasSize(1);
    assertThat(texts()).containsExactly("1.0", "2.0", "3.0");
  }

  @Test
  void anEarlierRunIsNotRolledBackFromUnderALaterOne() {
    TestMap map = delivered("1.0");
    String first = map.report().get(0).runId();
    delivered("1.0", "2.0");

    assertThat(map.rollback(first).removed()).isZero();
    assertThat(texts()).containsExactly("1.0", "2.0");
  }

  @Test
  void aNewVersionDoesNotReplaceSomeonesEdit() {
    List<Document> first = Scripted.series("a", "1.0");
    List<Document> both = Scripted.series("a", "1.0", "2.0");
    Stream.of(first, both)
        .forEach(
            series -> series.replaceAll(each -> each.withProperty("cmis:description", "ours")));
    source.put("a", first);
    TestMap map = cmis.into(folder, source.source());
    map.complete();
    cmis.document("/a").updateProperties(Map.of("cmis:description", "theirs"));
    source.put("a", both);

    map.run();

    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("conflict");
    assertThat(texts()).containsExactly("1.0");
  }

  @Test
  void aBranchThatComesAfterTheCurrentVersionIsFlagged() {
    List<Document> series = Scripted.series("a", "1.0");
    series.add(
        Scripted.text("a@branch", "branch")
            .withName("a")
            .withVersion(new Version("a", List.of("1.0.1.0"), "a@1.0", false)));
    source.put("a", series);
    TestMap map = cmis.into(folder, source.source());

    map.complete();

    assertThat(map.report().get(0).warning()).contains("not the source's current one");
  }
}
