package dev.drover.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Digest;
import dev.drover.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records a release's surface and fixtures. The module's README says how to start it. */
@EnabledIfSystemProperty(named = "launcher", matches = ".+")
class Recorder {
  private static final String STALL_SQLITE =
      """
  CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
  CREATE TRIGGER stall BEFORE INSERT ON receipts BEGIN SELECT count(*) FROM endless; END""";
  private static final String STALL_POSTGRES =
      """
  CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); END';
  CREATE TRIGGER stall BEFORE INSERT ON receipts EXECUTE FUNCTION stall()""";
  private static final String RESUME_POSTGRES =
      """
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep';
  DROP FUNCTION stall CASCADE""";

  private final Product release = Product.released(System.getProperty("launcher"));
  private final Path recording = Path.of(System.getProperty("release"));
  @TempDir Path folder;

  static List<String> scenarios() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("scenarios"))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void surface() throws Exception {
    Files.write(recording.resolve("surface.txt"), Surface.of(release, folder));
  }

  /**
   * A whole run, more at the source, and a run that is killed while it waits to store a receipt.
   */
  @ParameterizedTest
  @MethodSource("scenarios")
  void fixture(String name) throws Exception {
    String[] scenario = Files.readString(Path.of("scenarios", name)).split("(?m)^--- later\n", 2);
    // The capital letter tells the folder from its folded spelling.
    try (Site site = new Site(folder.resolve("Site"), scenario[0])) {
      site.restore(scenario[0]);
      release.run(site.command("run", "--run-id", "first")).succeeded();
      site.restore(scenario[1]);
      boolean postgres = site.store("postgresql") != null;
      execute(site, postgres ? STALL_POSTGRES : STALL_SQLITE);
      try (Product.Running run =
          release.start(site.command("run", "--run-id", "killed", "--threads", "1"))) {
        Programs.await(
            "an intent",
            Duration.ofMinutes(1),
            () -> !column(site, "SELECT item FROM intents").isEmpty());
        Thread.sleep(3000);
        assertThat(run.result()).isNotDone();
      }
      execute(site, postgres ? RESUME_POSTGRES : "DROP TRIGGER stall; DROP VIEW endless");
      Files.writeString(
          Files.createDirectories(recording.resolve("fixtures")).resolve(name), saved(site));
    }
  }

  private static String saved(Site site) throws Exception {
    List<Section> sections = site.sections();
    List<Section> hashes = hashes(site, sections);
    Placeholders placeholders = Placeholders.of(site.particulars(), hashes);
    placeholders.values().putAll(site.ruleHashes());
    StringBuilder text =
        new StringBuilder(
            site.store("postgresql") == null ? "" : "The ledger is on {{postgresql}}.\n");
    sections.forEach(section -> text.append(placeholders.blanked(section.written())));
    assertThat(text).contains("{{job}}", "{{" + RuleHashes.PREFIX);
    text.append(RuleHashes.pinned(Section.parse(text.toString())).written());
    for (Section hash : hashes) {
      if (text.indexOf(hash.name() + "}}") >= 0) {
        text.append(new Section(hash.attributes(), placeholders.blanked(hash.text())).written());
      }
    }
    return text.toString();
  }

  /** Every hash that a release is known to derive from a folder or a port. */
  private static List<Section> hashes(Site site, List<Section> sections) throws Exception {

    List<Section> hashes =
        new ArrayList<>(
            List.of(
                Placeholders.hash(
                    "job",
                    20,
                    column(site, "SELECT map FROM jobs").get(0)
                        + "\n"
                        + column(site, "SELECT source FROM jobs").get(0))));
    for (String schema : List.of("main", "public")) {
      hashes.add(Placeholders.hash("markers in " + schema, 16, "{{job}} " + schema));
    }
    // A Maildir's file names.
    for (String key : column(site, "SELECT key FROM items ORDER BY id")) {
      String message = "message " + hashes.size();
      hashes.add(Placeholders.hash(message, 32, "{{job}}\n" + key));
      for (Section section : sections) {
        if (section.name().startsWith("source/cur" + key)) {
          hashes.add(
              Placeholders.hash(
                  "name of " + message,
                  32,
                  "{{" + message + "}}" + Digest.of(section.text().getBytes(UTF_8)).sha256()));
        }
      }
    }
    for (Section section : sections) {
      if (section.name().matches("map.json|index.csv|.*/bag-info.txt")) {
        hashes.add(Placeholders.hash("hash of " + section.name(), 64, section.text()));
      }
    }
    return hashes;
  }

  private static void execute(Site site, String sql) throws SQLException {
    try (Connection ledger = site.ledger();
        Statement statement = ledger.createStatement()) {
      if (site.store("postgresql") == null) {
        statement.executeUpdate(sql);
      } else {
        statement.execute(sql);
      }
    }
  }

  private static List<String> column(Site site, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection ledger = site.ledger();
        Statement statement = ledger.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
