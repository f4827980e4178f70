package dev.drover.documentum;

import static dev.drover.testkit.TestMap.type;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Content;
import dev.drover.documentum.sample.SampleRepository;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The parts of a Documentum map. Options are names and values in turn. */
public final class Maps {
  public static final String EVERYTHING = "SELECT * FROM dm_document";

  private Maps() {}

  public static Map<String, Object> connection(String url, Object... options) {
    Map<String, Object> connection =
        type(
            "DctmConnectionProvider",
            "url",
            url,
            "repository",
            SampleRepository.NAME,
            "username",
            SampleRepository.USERNAME,
            "password",
            SampleRepository.PASSWORD);
    connection.putAll(type("DctmConnectionProvider", options));
    return Map.of("docbase", connection);
  }

  public static Map<String, Object> source(String dql) {
    return type("DctmSource", "connection", "docbase", "dql", dql);
  }

  public static Map<String, Object> extractor(Object... options) {
    Map<String, Object> extractor = type("DctmContentExtractor", options);
    extractor.put("connection", "docbase");
    return extractor;
  }

  public static String text(Content content) {
    try (InputStream in = content.bytes().open()) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
