package dev.drover.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.documentum.sample.SampleRepository;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Validates the example maps of each release, and runs those that a loopback server can serve. */
class ExampleMapsTest {
  private static final String MAPS = "0.1.0/maps/";
  private static final String SCANS = MAPS + "samples/invoices/scans";

  @TempDir Path folder;

  static List<Path> maps() throws IOException {
    return Recordings.files("maps/.*[.]json");
  }

  @ParameterizedTest
  @MethodSource("maps")
  void isValid(Path map) throws IOException {
    String text = Files.readString(map);
    TestMap loaded = TestMap.of(folder, text);
    for (String name :
        Pattern.compile("\"(\\w+)\": null")
            .matcher(text)
            .results()
            .map(each -> each.group(1))
            .toList()) {
      loaded = loaded.param(name, value(map, name));
    }
    for (String name :
        Pattern.compile("env[.](\\w+)")
            .matcher(text)
            .results()
            .map(each -> each.group(1))
            .toList()) {
      loaded = loaded.env(name, Product.PASSWORD);
    }
    if (text.contains("\"suppliers\"")) {
      loaded = loaded.param("suppliers", MAPS + "samples/invoices/suppliers.csv");
    }
    assertThat(loaded.load().name() + ".json").isEqualTo(map.getFileName().toString());
  }

  @Test
  void filesAndMailboxesOnDisk() throws IOException {
    assertDelivers("files-to-bag", "directory=" + SCANS, "bag=" + folder.resolve("bag"));
    assertDelivers("share-to-files", "share=" + SCANS, out("copy"));
    assertDelivers(
        "index-to-files",
        "index=" + MAPS + "samples/invoices/index.csv",
        "suppliers=" + MAPS + "samples/invoices/suppliers.csv",
        out("invoices"));
    assertDelivers("mbox-to-files", "mbox=" + MAPS + "samples/orders.mbox", out("unpacked"));
    assertDelivers("mbox-to-maildir", "mbox=" + MAPS + "samples/orders.mbox", out("Maildir"));
  }

  @Test
  void tables() throws Exception {
    new FolderStore(folder)
        .restore(
            Section.of(
                "folder",
                "from.db",
                """
   CREATE TABLE documents (id INTEGER PRIMARY KEY, folder TEXT, file_name TEXT, author TEXT, created TEXT, body BLOB);
   INSERT INTO documents VALUES (1, 'a', 'b.txt', 'Ada', '2024-01-01', x'6869')"""));
    String from = "jdbc:sqlite:" + folder.resolve("from.db");
    assertDelivers("sql-to-files", "url=" + from, out("export"));
    assertDelivers("tables-to-tables", "from=" + from, "to=jdbc:sqlite:" + folder.resolve("to.db"));
  }

  @Test
  void documentum() throws IOException {
    try (SampleRepository repository = SampleRepository.start().withLegalCabinet()) {
      String name = "repository=" + SampleRepository.NAME;
      assertDelivers(
          "documentum-to-files", "url=" + repository.url(), name, "cabinet=/Legal", out("files"));
    }
  }

  /** A break that the changelog announces: this map left permissions behind without saying so. */
  @Test
  void documentumToAlfrescoNamesTheOptionThatItNeeds() throws IOException {
    try (SampleRepository repository = SampleRepository.start().withLegalCabinet()) {
      String text = Files.readString(Path.of(MAPS, "documentum-to-alfresco.json"));
      Function<String, TestMap> map =
          json ->
              TestMap.of(folder, json)
                  .param("documentumUrl", repository.url())
                  .param("repository", SampleRepository.NAME)
                  .param("out", folder.resolve("import"))
                  .env("DOCUMENTUM_PASSWORD", SampleRepository.PASSWORD);
      TestMap unchanged = map.apply(text);
      assertThat(unchanged.run().delivered()).isZero();
      assertThat(unchanged.causes().get(0).error()).contains("Set permissions to \"skip\"");

      assertThat(
              map.apply(
                      text.replace("\"unsafeNames\"", "\"permissions\": \"skip\", \"unsafeNames\""))
                  .complete()
                  .delivered())
          .isEqualTo(6);
    }
  }

  @Test
  void mail() throws Exception {
    try (ImapStore server = new ImapStore()) {
      server.restore(
          Section.of("imap", "1", "Subject: Hello\r\n\r\nHello.\r\n")
              .with("seen", false)
              .with("received", Instant.EPOCH));
      assertDelivers(
          "mail-to-files",
          "host=127.0.0.1",
          "port=" + server.port(),
          "protocol=imap",
          "user=" + Site.USER,
          out("archive"));
    }
  }

  @Test
  void s3() throws IOException {
    try (S3Store server = new S3Store()) {
      assertDelivers(
          "files-to-s3",
          "directory=" + SCANS,
          "endpoint=http://" + server.particulars().get("s3"),
          "bucket=" + S3Store.BUCKET);
    }
  }

  private void assertDelivers(String map, String... parameters) throws IOException {
    for (Map.Entry<String, String> count :
        List.of(Map.entry("run", "delivered"), Map.entry("verify", "same"))) {
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  count.getKey(),
                  MAPS + map + ".json",
                  "--json",
                  "--state",
                  folder.resolve("state").toString()));
      for (String parameter : parameters) {
        arguments.add("--param=" + parameter);
      }
      assertThat((int) Product.today().run(arguments).succeeded().json().get(count.getValue()))
          .as(map)
          .isPositive();
    }
  }

  private String out(String name) {
    return "out=" + folder.resolve(name);
  }

  /** Something that a required parameter could be. */
  private String value(Path map, String parameter) {
    if (parameter.matches("from|to") || map.endsWith("sql-to-files.json")) {
      return "jdbc:sqlite:" + folder.resolve(parameter + ".db");
    }
    if (parameter.matches("url|.*Url|endpoint|site")) {
      return "https://127.0.0.1/";
    }
    if (parameter.matches("host|.*Host")) {
      // A mailbox may not be copied onto itself.
      return parameter.equals("toHost") ? "127.0.0.2" : "127.0.0.1";
    }
    return parameter.equals("key") ? MAPS + "samples/accounts.csv" : parameter;
  }
}
