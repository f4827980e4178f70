package dev.drover.guard;

import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Rules;
import dev.drover.support.Json;
import dev.drover.testkit.TestMap;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The hashes of a map's rules, as a ledger stores them. They depend on the site's folder and ports,
 * so a fixture has placeholders for them, and pins them for a site that is always the same.
 */
final class RuleHashes {
  /** Starts the name of each placeholder. */
  static final String PREFIX = "rules of ";

  private RuleHashes() {}

  static Map<String, String> of(String map) {
    MigrationMap loaded =
        TestMap.of(Path.of("unused"), map).env("PASSWORD", Product.PASSWORD).load();
    Rules rules = loaded.rules();
    Map<String, String> hashes = new LinkedHashMap<>();
    hashes.put(PREFIX + "the listing", rules.selection());
    hashes.put(PREFIX + "the source", rules.source());
    hashes.put(PREFIX + "all sinks", rules.ofSinks());
    hashes.put(PREFIX + "the map", rules.hash());
    for (int index = 0; index < loaded.sinks().size(); index++) {
      Rules.OfSink sink = rules.of(loaded.sinks().get(index));
      hashes.put(PREFIX + "the steps to sink " + index, sink.steps());
      hashes.put(PREFIX + "sink " + index, sink.whole());
    }
    return hashes;
  }

  /** Those of a fixture's map at the fixed site, which nothing connects to. */
  static Section pinned(List<Section> fixture) {
    String map =
        fixture.stream()
            .filter(section -> section.name().equals("map.json"))
            .findFirst()
            .orElseThrow()
            .text()
            .replace("{{folder}}", "/site")
            .replace("{{imap port}}", "\"port\": 1")
            .replaceAll("[{][{]\\w+}}", "127.0.0.1:1");
    return Section.of("rules", "rules at a fixed site", Json.write(of(map)));
  }
}
