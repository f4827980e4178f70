package dev.drover.cmis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.api.Document;
import dev.drover.testkit.Captured;
import dev.drover.testkit.Sample;
import dev.drover.testkit.SourceContract;
import dev.drover.testkit.TestMap;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.chemistry.opencmis.commons.impl.dataobjects.ContentStreamImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CmisSourceTest extends SourceContract {
  @RegisterExtension final Cmis cmis = new Cmis();

  @Override
  protected Map<String, Object> source() {
    return TestMap.type("CmisSource", "connection", "cmis", "folder", "inbox/");
  }

  @Override
  protected Map<String, Object> connections() {
    return cmis.connections();
  }

  @Override
  protected void add(Sample sample) {
    cmis.add(
        sample.folder(),
        sample.name(),
        "cmis:document",
        new ContentStreamImpl(
            "content", BigInteger.valueOf(sample.size()), "message/rfc822", sample.open()));
  }

  @Override
  protected void delete(Sample sample) {
    cmis.document("/inbox/" + sample.name()).delete();
  }

  @Test
  void readsASeriesOnceWithItsFoldersAndTypedProperties() throws Exception {
    cmis.add(List.of("inbox", "a"), "lease", "legal:document", Cmis.content("one"))
        .updateProperties(Map.of("legal:keywords", List.of("only"), "legal:pages", 3));
    cmis.checkIn("/inbox/a/lease", "two");
    cmis.document("/inbox/a/lease")
        .addToFolder(cmis.client().createPath("/inbox/b", "cmis:folder"), true);
    cmis.document("/inbox/a/lease").checkOut();
    Captured captured = Captured.create();

    assertThat(map(captured).complete().listed()).isEqualTo(1);

    List<Document> versions = captured.documents();
    assertThat(versions)
        .map(version -> version.version().labels(), version -> version.version().current())
        .containsExactly(tuple(List.of("1.0"), false), tuple(List.of("2.0"), true));
    assertThat(versions.get(0).properties())
        .containsEntry("legal:keywords", List.of("only"))
        .containsEntry("legal:pages", 3L);
    assertThat(versions.get(1).otherFolders()).containsExactly(List.of("b"));
  }

  @Test
  void listsMoreThanAPage() throws Exception {
    Sample.many(205).forEach(this::add);

    assertThat(map(Captured.create()).dryRun().listed()).isEqualTo(205);
  }

  @Test
  void copiesOneFolderIntoAnotherAndThenOnlyTheNewVersion() {
    cmis.add(List.of("inbox"), "lease", "legal:document", Cmis.content("one"))
        .updateProperties(Map.of("legal:title", "Lease"));
    TestMap map =
        TestMap.of(
                folder(),
                source(),
                List.of(TestMap.type("CmisSink", "connection", "cmis", "folder", "copy")))
            .with("connections", connections());
    map.complete();
    cmis.checkIn("/inbox/lease", "two");

    assertThat(map.complete().documents()).isEqualTo(1);

    assertThat(cmis.versions("/copy/lease")).map(Cmis::text).containsExactly("one", "two");
    assertThat(cmis.versions("/copy/lease").get(0).<String>getPropertyValue("legal:title"))
        .isEqualTo("Lease");
    assertThat(map.verify().clean()).isTrue();
  }

  @Test
  void aMissingFolderStopsTheRun() throws Exception {
    assertThat(map(Captured.create()).run().error()).contains("no folder /inbox");
  }
}
