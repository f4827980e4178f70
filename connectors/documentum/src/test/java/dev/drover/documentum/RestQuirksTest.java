package dev.drover.documentum;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.matching;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.Permission;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.support.Json;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestQuirksTest extends RestStubs {
  private static final String SECOND = "0900a1b280000102";
  private static final String THIRD = "0900a1b280000103";

  @Test
  void attributesAreTypedByTheirTypeAndUnsetOnesLeftOut() {
    map().complete();
    assertTheLeaseArrived();
    Document lease = captured.documents().get(0);
    assertThat(lease.properties())
        .containsEntry("r_modify_date", Instant.parse("2024-11-05T16:20:07Z"))
        .containsEntry("signed", Instant.parse("2024-02-01T09:30:00Z"))
        .containsEntry("note", "2024-01-01T00:00:00Z")
        .containsEntry("authors", List.of("Legal", ""))
        .containsEntry("a_is_hidden", false)
        .doesNotContainKeys("title", "keywords", "r_lock_date", "i_antecedent_id");
    assertThat(lease.folder()).containsExactly("Legal", "Leases");
    assertThat(lease.otherFolders()).containsExactly(List.of("Shared", "Leases"));
    assertThat(lease.contents())
        .extracting(Content::mimeType, Content::size)
        .containsExactly(tuple("application/pdf", 10L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/MM/yyyy HH:mm:ss", "dd/mm/yyyy hh:mi:ss"})
  void aDateThatArrivesAsTextNeedsTheDfcFormat(String format) throws IOException {
    stub(OBJECT, json(LEASE.replace("2024-02-01T09:30:00.000+0000", "01/02/2024 14:30:00")));
    TestMap without = map();
    assertThat(without.run().failed()).isEqualTo(1);
    assertThat(without.causes().get(0).error()).contains("signed", "dfc.date_format");

    Path file = Files.writeString(folder.resolve("dfc.properties"), "dfc.date_format=" + format);
    map("dfcProperties", file, "timeZone", "Europe/Paris").complete();
    assertThat(captured.documents().get(0).properties())
        .containsEntry("signed", Instant.parse("2024-02-01T13:30:00Z"));

    map("dfcProperties", file).run(RunOptions.of(RunOptions.Mode.RUN).withRedeliver(true));
    assertThat(captured.documents().get(0).properties())
        .containsEntry("signed", LocalDateTime.parse("2024-02-01T14:30:00"));
  }

  @Test
  void anEmptyFeedIsAnEmptyRun() {
    stub("", feed(false));
    assertThat(map().complete().listed()).isZero();
  }

  @Test
  void aShortPageIsNotTheLastAndARefusedSizeIsHalved() {
    server.stubFor(query("FROM dm_document").willReturn(feed(true, ROW)));
    server.stubFor(query("r_object_id > '" + ID).willReturn(feed(false)));
    server.stubFor(
        at("")
            .withQueryParam("items-per-page", matching("\\d{3,}"))
            .willReturn(error(400, "E_INPUT_ILLEGAL_ARGUMENTS", "Too large.")));
    stub("/objects/" + SECOND, error(404, "E_RESOURCE_NOT_FOUND", ""));
    // Only the first listing has it.
    server.stubFor(
        query("r_object_id > '" + ID)
            .inScenario("deletion")
            .whenScenarioStateIs(Scenario.STARTED)
            .willSetStateTo("deleted")
            .withQueryParam("items-per-page", matching("\\d{1,2}"))
            .willReturn(feed(false, row(SECOND))));
    RunSummary run = map().complete();
    assertThat(List.of(run.listed(), run.delivered(), run.vanished())).containsExactly(2L, 1L, 1L);
    assertThat(requests(server, ROOT))
        .isNotEmpty()
        .allMatch(request -> request.queryParameter("page").firstValue().equals("1"));
  }

  @Test
  void theSourcesBatchSizeIsThePageSize() {
    Map<String, Object> source = Maps.source(Maps.EVERYTHING);
    source.put("batchSize", 37);
    map().with("batchSize", 5).with("source", source).complete();
    assertThat(requests(server, ROOT).get(0).queryParameter("items-per-page").firstValue())
        .isEqualTo("37");
  }

  @Test
  void aCheckInBetweenTwoPagesIsNoRepeatedKey() {
    server.stubFor(query("FROM dm_document").willReturn(feed(true, ROW)));
    server.stubFor(
        query("r_object_id > '" + ID)
            .willReturn(
                feed(
                    false, ROW.replace("\"r_object_id\":\"" + ID, "\"r_object_id\":\"" + SECOND))));
    assertThat(map().complete().listed()).isEqualTo(1);
  }

  @Test
  void aListingThatIgnoresItsCursorOrBreaksOffIsNoSuccess() {
    server.stubFor(query("FROM dm_document").willReturn(feed(true, ROW)));
    assertThat(map().run().error()).contains("order of r_object_id");
    server.stubFor(
        query("r_object_id > '")
            .willReturn(error(500, "E_INTERNAL", "[DM_QUERY_E_CURSOR_ERROR] lost")));
    assertThat(map().run().error()).contains("DM_QUERY_E_CURSOR_ERROR", "dql");
  }

  @Test
  void aQueryTooLongForTheUrlSaysSo() {
    stub("", html(400));
    TestMap map =
        map()
            .with(
                "source",
                Maps.source(Maps.EVERYTHING + " WHERE title = '" + "x".repeat(7100) + "'"));
    assertThat(map.run().error()).contains("travels in the URL");
  }

  @Test
  void versionsFollowTheirAntecedentsAndNoneIsLostBetweenFeedPages() {
    String branch = version(SECOND, THIRD, "1.1.1.0");
    stub(OBJECT + "/versions", feed(true, branch, LEASE));
    server.stubFor(
        at(OBJECT + "/versions")
            .withQueryParam("page", equalTo("2"))
            .willReturn(feed(false, branch)));
    server.stubFor(
        query("SELECT r_object_id FROM dm_sysobject")
            .willReturn(feed(false, ROW, row(SECOND), row(THIRD))));
    stub("/objects/" + THIRD, json(version(THIRD, ID, "1.1")));
    map(Maps.extractor("extractContent", false, "extractPermissions", false)).complete();
    assertThat(captured.documents())
        .map(each -> each.version().previous())
        .containsExactly(null, ID + "@" + THIRD, ID + "@" + ID);
  }

  private static String version(String id, String antecedent, String label) {
    return Json.write(
        Map.of(
            "properties",
            Map.of(
                "r_object_id",
                id,
                "i_chronicle_id",
                ID,
                "i_antecedent_id",
                antecedent,
                "r_object_type",
                "acme_lease",
                "r_version_label",
                List.of(label))));
  }

  @ParameterizedTest
  @CsvSource({"requiredGroup,requiredGroupSet", "required-group,required-group-set"})
  void restrictionsAndRequiredGroupsAreKeptInEitherSpelling(String group, String set) {
    stub(
        OBJECT + "/permission-set",
        json(
            """
        {"permitted": [{"accessor": "legal", "basic-permission": "Write", "extend-permissions": "EXECUTE_PROC,CHANGE_LOCATION"}],
         "restricted": [{"accessor": "temps", "basic-permission": "Read", "extend-permissions": null}],
         "%s": ["staff"], "%s": ["paris"]}
        """
                .formatted(group, set)));
    map(Maps.extractor("extractAllVersions", false)).complete();
    assertThat(captured.documents().get(0).permissions())
        .containsExactly(
            new Permission(
                Permission.Kind.ALLOW,
                "legal",
                List.of("write", "execute_proc", "change_location")),
            new Permission(Permission.Kind.RESTRICT, "temps", List.of("read")),
            new Permission(Permission.Kind.REQUIRED_GROUP, "staff", List.of()),
            new Permission(Permission.Kind.REQUIRED_GROUP_SET, "paris", List.of()));
  }

  @Test
  void aLimitedAccountIsWarnedOfWhatItCannotSee() {
    stub("/currentuser", json("{\"properties\": {\"user_privileges\": 8}}"));
    stub("/objects/0b00a1b280000050", error(403, "E_FORBIDDEN", ""));
    server.stubFor(query("FROM dmr_content").willReturn(error(403, "E_FORBIDDEN", "")));
    TestMap map = map();
    map.complete();
    assertThat(String.join("\n", map.warnings()))
        .contains("not a superuser", "cannot query dmr_content");
    assertThat(map.report().get(0).warning()).contains("0b00a1b280000050");
  }

  @Test
  void refusedOrMissingContentFailsTheItem() {
    stub(MEDIA, error(403, "E_FORBIDDEN", "[DM_SYSOBJECT_E_NO_READ_ACCESS]"));
    TestMap map = map();
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).error()).contains(ID, "DM_SYSOBJECT_E_NO_READ_ACCESS");
    stub(OBJECT + "/contents", feed(false));
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).cause()).isEqualTo("missing-content");
  }

  @Test
  void aDownloadThatEndsEarlyIsTriedAgain() {
    atFirst(
        MEDIA,
        aResponse().withBody("%PDF"),
        aResponse()
            .withHeader("Content-Length", "10")
            .withHeader("Connection", "close")
            .withBody("%PDF"),
        aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK));
    map("timeout", "2s").complete();
    assertTheLeaseArrived();
    assertThat(requests(server, MEDIA)).hasSizeGreaterThanOrEqualTo(4);
  }

  @Test
  void aDownloadThatAlwaysEndsEarlyIsNeverDelivered() {
    stub(MEDIA, aResponse().withBody("%PDF"));
    TestMap map = map();
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).error()).contains("4 of 10 bytes");
    assertThat(captured.documents()).isEmpty();
  }

  @Test
  void aProxysErrorsAreNotTakenForDeletions() {
    atFirst(OBJECT, html(404), html(502), html(504), html(200));
    map().complete();
    assertTheLeaseArrived();
  }

  @Test
  void throttlingIsWaitedOutAndUsesUpNoTries() {
    atFirst(OBJECT, html(429).withHeader("Retry-After", "1"), html(503), html(429), html(503));
    map().with("retry", Map.of("attempts", 2, "delay", "1ms")).complete();
    assertTheLeaseArrived();
    List<Long> times =
        requests(server, OBJECT).stream()
            .map(request -> request.getLoggedDate().toInstant().toEpochMilli())
            .toList();
    assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(990);
  }

  @Test
  void anObjectHasNotVanishedWhileAQueryFindsItOrTheAccountIsLimited() {
    stub(OBJECT, error(404, "E_RESOURCE_NOT_FOUND", ""));
    TestMap map = map();
    map.run();
    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("missing-object");

    server.stubFor(query("OR i_chronicle_id").willReturn(feed(false)));
    stub("/currentuser", json("{\"properties\": {\"user_privileges\": 8}}"));
    map.run();
    assertThat(map.causes()).map(Items.Cause::cause).containsExactly("missing-object");
  }

  @Test
  void anUnknownReplyIsNeitherAnEmptyObjectNorTheEndOfAListing() {
    stub(OBJECT, json("{}"));
    assertThat(map().run().failed()).isEqualTo(1);

    for (var reply : List.of(json("{}"), feed(true))) {
      server.stubFor(query("FROM dm_document").willReturn(reply));
      assertThat(map().run().error()).contains("cut off");
    }
  }

  @Test
  void aPermitMayComeAsItsNumber() {
    stub(
        OBJECT + "/permission-set",
        json("{\"permitted\": [{\"accessor\": \"legal\", \"basic-permission\": 6}]}"));
    map().complete();
    assertThat(captured.documents().get(0).permissions())
        .containsExactly(new Permission(Permission.Kind.ALLOW, "legal", List.of("write")));
  }

  @Test
  void aFeedThatEndsShortOfItsTotalIsNotTheWholeTree() {
    stub(
        OBJECT + "/versions",
        json("{\"total\": 2, \"links\": [], \"entries\": [{\"content\": " + LEASE + "}]}"));
    TestMap map = map(Maps.extractor());
    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).error()).contains("1 of its 2");
  }

  @Test
  void aQueryGoesOnWhileItsTotalSaysThatThereIsMore() {
    server.stubFor(
        query("FROM dm_document")
            .willReturn(
                json("{\"total\": 2, \"links\": [], \"entries\": [{\"content\": " + ROW + "}]}")));
    server.stubFor(query("r_object_id > '" + ID).willReturn(feed(false, row(SECOND))));
    stub("/objects/" + SECOND, error(403, "E_FORBIDDEN", ""));
    assertThat(map().run().listed()).isEqualTo(2);
  }

  @Test
  void aVirtualDocumentWhoseNodesAreNotFoundFails() {
    stub(OBJECT, json(LEASE.replace("\"r_is_virtual_doc\": 0", "\"r_is_virtual_doc\": 1")));
    stub(OBJECT + "/vd-nodes", error(404, "E_RESOURCE_NOT_FOUND", ""));
    assertThat(map().run().failed()).isEqualTo(1);
  }
}
