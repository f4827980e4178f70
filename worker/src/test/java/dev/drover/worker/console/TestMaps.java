package dev.drover.worker.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.support.Json;
import dev.drover.testkit.Scripted;
import dev.drover.testkit.TestMap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Ten documents, of which a test can make the fourth wait, and the last two fail. */
public final class TestMaps {
  static final String MARKUP = "<img src=x onerror=alert(1)>";

  private final Path folder;
  private final Scripted source = Scripted.create();
  private volatile boolean held;
  private volatile boolean waiting;
  private volatile Set<String> broken = Set.of();

  public TestMaps(Path folder) {
    this.folder = folder;
    for (int number = 0; number < 10; number++) {
      String key = "doc-" + number;
      source.put(
          Document.of(key, key + (number == 0 ? MARKUP : "") + ".txt")
              .withContent(Content.primary("text/plain", key.length(), () -> open(key))));
    }
  }

  private InputStream open(String key) {
    if (key.equals("doc-3") && held) {
      waiting = true;
      TestClient.await("the test to let go", () -> !held);
    }
    if (broken.contains(key)) {
      throw new ItemException(key.equals("doc-8") ? "locked" : "damaged", "Cannot read " + MARKUP);
    }
    return new ByteArrayInputStream(key.getBytes(UTF_8));
  }

  void hold() {
    held = true;
  }

  void awaitHeld() {
    TestClient.await("the run to reach the held document", () -> waiting);
  }

  void letGo() {
    held = false;
  }

  void breakTwo() {
    broken = Set.of("doc-8", "doc-9");
  }

  void mend() {
    broken = Set.of();
  }

  Path out() {
    return folder.resolve("out");
  }

  /** Writes a map that copies them one by one to {@code out}. {@code more} replaces its fields. */
  public Path map(String name, Map<String, ?> more) throws IOException {
    Map<String, Object> map =
        new LinkedHashMap<>(
            Map.of(
                "name",
                name,
                "batchSize",
                1,
                "threads",
                1,
                "source",
                source.source(),
                "steps",
                sink(out())));
    map.putAll(more);
    return Files.writeString(
        Files.createDirectories(folder.resolve("maps"))
            .resolve(name.replaceAll("\\W", "_") + ".json"),
        Json.pretty(map));
  }

  static List<Map<String, Object>> sink(Object directory) {
    return List.of(TestMap.type("FileSink", "directory", directory.toString()));
  }

  /** Parameters that have no default. */
  static Map<String, Object> required(String... names) {
    Map<String, Object> parameters = new LinkedHashMap<>();
    Arrays.stream(names).forEach(name -> parameters.put(name, null));
    return parameters;
  }

  /** Puts a file in the folder {@code share}. */
  static Path write(Path folder, String name, String text) throws IOException {
    Path file = folder.resolve("share").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  static void assertNowhere(Path folder, String secret) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(secret));
    }
  }
}
