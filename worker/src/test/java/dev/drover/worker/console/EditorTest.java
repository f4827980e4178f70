package dev.drover.worker.console;

import static dev.drover.worker.console.TestClient.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.support.Json;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EditorTest {
  private static final String FILE = "/api/editor/files/m.json";

  @TempDir static Path folder;
  private static TestServer worker;

  @BeforeAll
  static void serve() throws IOException {
    Files.writeString(Files.createDirectories(folder.resolve("share")).resolve("a.txt"), "a");
    worker =
        TestServer.in(
            folder, Map.of("DROVER_TOKEN", TestClient.TOKEN, "PASSWORD", "from-the-environment"));
  }

  @AfterAll
  static void stop() {
    worker.close();
  }

  private static String map(String connection, String step) {
    return """
        // Kept.
        {"name": "m", "parameters": {"p": "x"}, "connections": {%s},
         "source": {"type": "FileSource", "directory": %s},
         "steps": [%s{"type": "FileSink", "directory": %s}]}
        """
        .formatted(
            connection,
            Json.write(folder.resolve("share")),
            step,
            Json.write(folder.resolve("out")));
  }

  private static String mail(String password) {
    return "\"mail\": {\"type\": \"MailBoxProvider\", \"host\": \"127.0.0.1\", \"username\": \"ada\", \"password\": "
        + password
        + "}";
  }

  private static Path onDisk(String text) throws IOException {
    return Files.writeString(folder.resolve("maps/m.json"), text);
  }

  @Test
  void aChangeOnDiskIsNeverOverwritten() throws IOException {
    Path file = onDisk(map("", ""));
    Map<String, Object> opened = worker.get(FILE).json();
    String theirs = "\uFEFF" + map("", "").replace("Kept", "Theirs").replace("\n", "\r\n");
    onDisk(theirs);
    assertThat(
            worker
                .send("PUT", FILE, Map.of("text", map("", ""), "version", opened.get("version")))
                .refusal(409))
        .contains("changed on disk");
    assertThat(worker.send("PUT", FILE, Map.of("text", map("", ""))).refusal(409))
        .contains("exists already");
    assertThat(
            worker
                .send("PUT", "/api/editor/files/twin.json", Map.of("text", map("", "")))
                .refusal(409))
        .contains("another name");
    assertThat(
            worker
                .send("PUT", "/api/editor/files/..%2Fm.json", Map.of("text", map("", "")))
                .status())
        .isEqualTo(400);
    assertThat(Files.readString(file)).isEqualTo(theirs);
    worker
        .send(
            "PUT",
            FILE,
            Map.of("text", map("", ""), "version", worker.get(FILE).json().get("version")))
        .json();
    assertThat(Files.readString(file)).isEqualTo(theirs.replace("Theirs", "Kept"));
    assertThat(folder.resolve("maps").toFile().list()).containsExactly("m.json");
  }

  static Stream<String> spelt() {
    return Stream.of(
        map("", "").replace("\"p\": \"x\"", "\"adminPassword\": \"hunter22\""),
        map(mail("\"hunter22\""), ""),
        map(mail("\"${env.UNSET ?? 'hunter22'}\""), ""),
        map(mail("\"${param.p}\""), "").replace("\"x\"", "\"hunter22\""),
        map(
            "\"db\": {\"type\": \"JdbcConnection\", \"url\": \"jdbc:postgresql://127.0.0.1/db?password=hunter22\"}",
            ""),
        map(
            "\"web\": {\"type\": \"HttpConnection\", \"url\": \"https://ada:hunter22@127.0.0.1/\"}",
            ""),
        map("", "") + "// \"password\": \"hunter22\"\n",
        map(mail("\"hunter22\"").replace("Provider", ""), ""),
        map(mail("\"hunter22\","), "") + "}",
        map("", "")
            .replace(
                "\"name\"",
                "\"notify\": [{\"mail\": {\"to\": [\"a@example.org\"], \"from\": \"b@example.org\", \"host\": \"127.0.0.1\", \"username\": \"b\", \"password\": \"hunter22\"}}], \"name\""));
  }

  @ParameterizedTest
  @MethodSource("spelt")
  void aSecretIsNeitherSavedNorShown(String text) throws IOException {
    Path file = onDisk(map("", ""));
    assertThat(
            worker
                .send(
                    "PUT",
                    FILE,
                    Map.of("text", text, "version", worker.get(FILE).json().get("version")))
                .refusal(400))
        .doesNotContain("hunter22");
    assertThat(file).content().doesNotContain("hunter22");
    onDisk(text);
    assertThat(worker.get(FILE).json().get("text").toString())
        .contains("(hidden)", "// Kept.")
        .doesNotContain("hunter22");
  }

  @Test
  void aPlaceholderIsNotSavedOverASecret() throws IOException {
    Path file = onDisk(map(mail("\"hunter22\""), ""));
    Map<String, Object> opened = worker.get(FILE).json();
    assertThat(
            worker
                .send(
                    "PUT",
                    FILE,
                    Map.of("text", opened.get("text"), "version", opened.get("version")))
                .refusal(400))
        .contains("${env.NAME}");
    assertThat(file).content().contains("hunter22");
  }

  @Test
  void aPreviewWritesNothingAndShowsNoSecret() {
    String text =
        map(
            mail("\"${env.PASSWORD}\""),
            "{\"type\": \"SetProperties\", \"properties\": {\"a\": \"${env.PASSWORD}\", \"b\": \"${env.DROVER_TOKEN}\"}},");
    Map<String, Object> preview =
        worker.send("POST", "/api/editor/preview", Map.of("text", text)).json();
    assertThat(at(preview, "documents.1.properties.a")).isEqualTo("***");
    assertThat(preview.toString())
        .contains("a.txt")
        .doesNotContain("from-the-environment", TestClient.TOKEN);
    assertThat(folder.resolve("out")).doesNotExist();
    assertThat(
            worker
                .send(
                    "POST",
                    "/api/editor/check",
                    Map.of(
                        "text",
                        text.replace("\"name\"", "\"threads\": \"${env.PASSWORD}\", \"name\"")))
                .body())
        .contains("\"invalid\"")
        .doesNotContain("from-the-environment");
  }

  @Test
  void connectionsAreTested() throws IOException {
    Function<Path, Map<String, Object>> database =
        file -> TestMap.type("JdbcConnection", "url", "jdbc:sqlite:" + file);
    String text =
        map(
            "\"good\": %s, \"bad\": %s"
                .formatted(
                    Json.write(database.apply(Files.createFile(folder.resolve("empty.db")))),
                    Json.write(database.apply(folder.resolve("absent/x.db")))),
            "");
    Map<String, Object> found =
        worker.send("POST", "/api/editor/test", Map.of("text", text)).json();
    assertThat(at(found, "connections.0.roundTripMillis")).isNotNull();
    assertThat(at(found, "connections.1.error").toString()).contains("absent");
  }

  @Test
  void aMendedMapKeepsItsPage() throws IOException {
    onDisk("{");
    assertThat(worker.get("/maps/m.json").body()).contains("cannot be started");
    onDisk(map("", ""));
    assertThat(worker.get("/maps/m.json").body()).contains("name=\"param.p\"");
  }

  @Test
  void everyExampleCanBeSavedAsItIs() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../maps"))) {
      for (Path file :
          files.filter(each -> MapFolder.isMap(each.getFileName().toString())).toList()) {
        String text = Files.readString(file).replace("\"maps/samples", "\"../maps/samples");
        assertThat(worker.send("POST", "/api/editor/check", Map.of("text", text)).json())
            .as("%s", file)
            .containsKey("status")
            .doesNotContainEntry("status", "invalid");
      }
    }
  }
}
