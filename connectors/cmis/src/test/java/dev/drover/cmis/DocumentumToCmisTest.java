package dev.drover.cmis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.documentum.sample.SampleObject;
import dev.drover.documentum.sample.SampleRepository;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the maps that Drover ships, as they are. */
class DocumentumToCmisTest {
  private static final String LEASES = "/Migrated/Legal/Leases/";

  @RegisterExtension final Cmis cmis = new Cmis();
  @TempDir Path folder;
  private SampleRepository documentum;

  @BeforeEach
  void startDocumentum() throws IOException {
    documentum = SampleRepository.start().withLegalCabinet();
  }

  @AfterEach
  void stopDocumentum() {
    documentum.close();
  }

  private TestMap shipped(String name) throws IOException {
    return TestMap.of(folder, Files.readString(Path.of("../../maps", name)))
        .param("documentumUrl", documentum.url())
        .param("repository", SampleRepository.NAME)
        .env("DOCUMENTUM_PASSWORD", SampleRepository.PASSWORD);
  }

  private TestMap toCmis() throws IOException {
    return shipped("documentum-to-cmis.json")
        .param("cmisUrl", cmis.server().url())
        .param("cmisUser", CmisServer.USERNAME)
        .env("CMIS_PASSWORD", CmisServer.PASSWORD);
  }

  @Test
  void aCabinetArrivesWithVersionsRenditionsFoldersAndPermissions() throws IOException {
    TestMap map = toCmis();

    assertThat(map.complete().documents()).isEqualTo(8);

    var lease = cmis.versions(LEASES + "Warehouse lease");
    assertThat(lease)
        .map(Cmis::text)
        .containsExactly(
            "Warehouse lease, first draft.\n",
            "Warehouse lease, with the landlord's changes.\n",
            "Warehouse lease, as signed.\n");
    assertThat(lease)
        .map(version -> version.<Object>getPropertyValue("legal:versionLabels"))
        .containsExactly(List.of("1.0"), List.of("1.1"), List.of("2.0", "CURRENT"));
    assertThat(lease.get(2).<Object>getPropertyValue("legal:keywords"))
        .isEqualTo(List.of("lease", "warehouse"));
    assertThat(lease.get(2).<Object>getPropertyValue("legal:author")).isEqualTo("dmadmin");
    var rendition =
        cmis.documents()
            .subMap(LEASES + "Warehouse lease (2.0).rendition", LEASES + "Warehouse lease (3")
            .values();
    assertThat(rendition).map(Cmis::text).containsExactly("<p>Warehouse lease, as signed.</p>\n");
    assertThat(List.of(lease.get(2), rendition.iterator().next()))
        .map(cmis::access)
        .containsOnly(
            Map.of("records", List.of("cmis:write"), "GROUP_legal", List.of("cmis:write")));
    assertThat(cmis.document("/Migrated/Legal/Templates/Terms of sale").getPaths())
        .contains("/Migrated/Legal/Published/Terms of sale")
        .hasSize(2);
    assertThat(cmis.documents()).hasSize(9);
    assertThat(map.verify()).isEqualTo(new Verification(8, 0, 0, 0));
  }

  @Test
  void aLaterCheckInIsTheOnlyThingAdded() throws IOException {
    SampleObject memo = documentum.add("/Legal", "Memo").page("crtext", "one".getBytes(UTF_8));
    TestMap map = toCmis();
    map.complete();
    memo.checkIn("2.0", "two".getBytes(UTF_8));

    RunSummary delta = map.complete();

    assertThat(List.of(delta.unchanged(), delta.documents())).containsExactly(6L, 1L);
    assertThat(cmis.versions("/Migrated/Legal/Memo")).map(Cmis::text).containsExactly("one", "two");
    assertThat(map.verify().clean()).isTrue();
  }

  @Test
  void theSameCabinetIsStagedForABulkImport() throws IOException {
    TestMap map = shipped("documentum-to-alfresco.json").param("out", folder.resolve("out"));

    map.complete();

    assertThat(folder.resolve("out/Legal/Leases/Warehouse lease.v1"))
        .hasContent("Warehouse lease, first draft.");
    assertThat(folder.resolve("out/Legal/Leases/Warehouse lease"))
        .hasContent("Warehouse lease, as signed.");
    assertThat(Files.readAllLines(folder.resolve("out-index.jsonl"))).hasSize(8);
  }
}
