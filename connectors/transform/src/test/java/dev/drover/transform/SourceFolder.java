package dev.drover.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.testkit.Captured;
import dev.drover.testkit.TestMap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** A folder of files that a test takes through some steps. */
abstract class SourceFolder {
  final Captured captured = Captured.create();
  @TempDir Path folder;

  Path put(String name, byte[] bytes) throws IOException {
    Path file = folder.resolve("share").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  Path put(String name, String text) throws IOException {
    return put(name, text.getBytes(UTF_8));
  }

  TestMap map(Map<?, ?>... steps) {
    return TestMap.of(
            folder, TestMap.type("FileSource", "directory", folder.resolve("share")), List.of())
        .with("steps", Stream.concat(Stream.of(steps), Stream.of(captured.sink())).toList());
  }

  Document document(String key) {
    return captured.documents().stream()
        .filter(each -> each.key().equals(key))
        .findFirst()
        .orElseThrow();
  }

  static String text(Content content) throws IOException {
    try (InputStream in = content.bytes().open()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  static byte[] zip(Charset names, Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes, names)) {
      for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> entries) throws IOException {
    return zip(UTF_8, entries);
  }
}
