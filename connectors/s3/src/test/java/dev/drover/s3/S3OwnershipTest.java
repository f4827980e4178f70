package dev.drover.s3;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.delete;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.urlMatching;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathMatching;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.testkit.Captured;
import dev.drover.testkit.Scripted;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.MetadataDirective;

/** What Drover may replace or remove, and what it takes for gone. */
class S3OwnershipTest {
  @RegisterExtension
  static final WireMockExtension front =
      WireMockExtension.newInstance()
          .options(
              options()
                  .bindAddress("127.0.0.1")
                  .dynamicPort()
                  .preserveHostHeader(true)
                  .gzipDisabled(true))
          .build();

  @RegisterExtension final Minio minio = new Minio();
  @TempDir Path folder;
  private final Scripted source = Scripted.create();

  private TestMap map(Object... connection) {
    return TestMap.of(folder, source.source(), List.of(minio.step("S3Sink")))
        .with("connections", minio.connections(connection));
  }

  private Map<String, Object> throughFront() {
    front.stubFor(
        any(anyUrl())
            .atPriority(9)
            .willReturn(aResponse().proxiedFrom("http://127.0.0.1:" + minio.port())));
    return minio.connections("endpoint", "http://127.0.0.1:" + front.getPort());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditOfMetadataBetweenStagingAndPublishingSurvives(boolean conditional) {
    source.put(Scripted.text("a", "one"));
    TestMap map = map("conditionalWrites", conditional).with("threads", 1);
    map.complete();
    source.put(Scripted.text("a", "two"));
    source.put(
        Document.of("b", "b")
            .withContent(
                Content.primary(
                    "text/plain",
                    -1,
                    () -> {
                      minio
                          .client()
                          .copyObject(
                              copy ->
                                  copy.sourceBucket(minio.bucket())
                                      .sourceKey("a")
                                      .destinationBucket(minio.bucket())
                                      .destinationKey("a")
                                      .metadataDirective(MetadataDirective.REPLACE)
                                      .metadata(Map.of("note", "theirs")));
                      return InputStream.nullInputStream();
                    })));

    assertThat(map.run().failed()).isEqualTo(1);

    assertThat(minio.head("a").metadata()).isEqualTo(Map.of("note", "theirs"));
    assertThat(minio.text("a")).isEqualTo("one");
  }

  @Test
  void aRepairSetsTheEditAside() throws IOException {
    source.put(Scripted.text("a", "ours"));
    TestMap map = map();
    map.complete();
    minio.put("a", "an edit");

    map.repair();

    assertThat(minio.text("a")).isEqualTo("ours");
    assertThat(map().setAside()).map(Files::readString).contains("an edit");
  }

  @Test
  void anAdoptedObjectIsNotReplaced() {
    minio.put("a", "one");
    source.put(Scripted.text("a", "one"));
    TestMap map = map();
    map.complete();
    source.put(Scripted.text("a", "two"));

    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(minio.text("a")).isEqualTo("one");
  }

  @Test
  void aRollbackLeavesAnotherJobsTwinAndATaggedObject() {
    source.put(Scripted.text("twin", "same"));
    source.put(Scripted.text("tagged", "same"));
    TestMap map = map();
    String run = map.complete().runId();
    minio.delete("twin");
    TestMap.of(folder.resolve("other"), source.source(), List.of(minio.step("S3Sink")))
        .with("connections", minio.connections())
        .complete();
    minio
        .client()
        .putObjectTagging(
            request ->
                request
                    .bucket(minio.bucket())
                    .key("tagged")
                    .tagging(all -> all.tagSet(tag -> tag.key("keep").value("yes"))));

    assertThat(map.rollback(run).removed()).isZero();
    assertThat(minio.keys()).containsExactly("tagged", "twin");
  }

  @Test
  void aDeleteIsConditionalAndItsRefusalIsAConflict() {
    source.put(Scripted.text("a", "ours"));
    TestMap map = map().with("connections", throughFront());
    String run = map.complete().runId();
    front.stubFor(
        delete(anyUrl())
            .withHeader("If-Match", equalTo(minio.head("a").eTag()))
            .willReturn(
                aResponse()
                    .withStatus(412)
                    .withBody("<Error><Code>PreconditionFailed</Code></Error>")));

    assertThat(map.rollback(run).removed()).isZero();
    assertThat(minio.keys()).containsExactly("a");
  }

  @Test
  void anObjectThatAlwaysBreaksIsUnreadableAndTheRestAreVerified() {
    List.of("a", "b", "c").forEach(key -> source.put(Scripted.text(key, key)));
    TestMap map = map().with("connections", throughFront());
    map.complete();
    front.stubFor(get(urlPathMatching(".*/b")).willReturn(aResponse().withStatus(500)));

    assertThat(map.verify()).isEqualTo(new Verification(2, 0, 0, 1));
  }

  @ParameterizedTest
  @CsvSource({"404, NoSuchBucket", "404,", "403, AccessDenied"})
  void onlyAMissingKeyIsTakenForGone(int status, String code) {
    minio.put("a", "text");
    TestMap map =
        TestMap.of(folder, minio.step("S3Source"), List.of(Captured.create().sink()))
            .with("connections", throughFront());
    front.stubFor(
        any(urlPathMatching(".*/a"))
            .willReturn(
                aResponse()
                    .withStatus(status)
                    .withBody(
                        code == null
                            ? "<html>Not found</html>"
                            : "<Error><Code>" + code + "</Code></Error>")));

    RunSummary run = map.run();

    assertThat(run.status()).isNotEqualTo(RunSummary.Status.COMPLETE);
    assertThat(run.vanished()).isZero();
    assertThat(map.causes()).noneMatch(cause -> cause.cause().equals("not-gone"));
  }

  /** The replies are those of Amazon's API reference, since MinIO has no access lists. */
  @Test
  void anAccessListThatNamesOthersIsNotCopied() {
    minio.put("a", "text");
    TestMap map =
        TestMap.of(folder, minio.step("S3Source"), List.of(Captured.create().sink()))
            .with("connections", throughFront());
    front.stubFor(
        get(urlMatching(".*[?]ownershipControls.*"))
            .willReturn(
                aResponse()
                    .withStatus(404)
                    .withBody("<Error><Code>OwnershipControlsNotFoundError</Code></Error>")));
    front.stubFor(
        get(urlMatching(".*/a[?]acl.*"))
            .willReturn(
                aResponse()
                    .withBody(
                        """
   <AccessControlPolicy><Owner><ID>ada</ID></Owner><AccessControlList><Grant>
   <Grantee xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="CanonicalUser"><ID>bob</ID></Grantee>
   <Permission>READ</Permission></Grant></AccessControlList></AccessControlPolicy>""")));
    map.complete();

    map.complete();

    assertThat(map.warnings()).singleElement().asString().contains("accessLists");
  }

  @Test
  void aCataloguedDocumentGetsASidecarAndKeepsTheMetadataThatFits() {
    source.put(Scripted.text("long", "").withProperty("body", "ü".repeat(400)).asCatalogued());
    source.put(Scripted.text("short", "").withProperty("case", "17").asCatalogued());

    map().complete();

    assertThat(minio.text("long.meta.json")).contains("ü".repeat(400));
    assertThat(minio.head("short").metadata()).containsEntry("case", "17");
  }

  @Test
  void aVeryDeepFolderIsRefusedAtOnce() {
    source.put(Scripted.text("a", "").withFolder(Collections.nCopies(20_000, "d")));
    TestMap map = map();

    assertThat(map.run().failed()).isEqualTo(1);
    assertThat(map.causes().get(0).error()).contains("S3 allows 1024").hasSizeLessThan(500);
  }

  @Test
  void plainHttpToAnotherMachineNeedsTheMapsWord() {
    assertThatThrownBy(map("endpoint", "http://store.example.org")::load)
        .hasMessageContaining("allowHttp");
    assertThat(map("endpoint", "http://store.example.org", "allowHttp", true).load().warnings())
        .isEmpty();
  }
}
