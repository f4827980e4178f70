package dev.drover.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A folder and the servers that one job uses. It can be saved as a fixture, and made from one. */
final class Site implements AutoCloseable {
  static final String USER = PostgresServer.USER;

  private final Path folder;
  private final Map<String, Store> stores = new LinkedHashMap<>();

  /** Starts the servers whose placeholders the text has. */
  Site(Path folder, String text) throws Exception {
    this.folder = Files.createDirectories(folder).toRealPath();
    // These come first, since ledgers name their objects.
    if (text.contains("{{cmis}}")) {
      stores.put("cmis", new CmisStore());
    }
    if (text.contains("{{s3}}")) {
      stores.put("s3", new S3Store());
    }
    if (text.contains("{{imap port}}")) {
      stores.put("imap", new ImapStore());
    }
    stores.put("folder", new FolderStore(this.folder));
    if (text.contains("{{postgresql}}")) {
      stores.put("postgresql", new PostgresStore());
    }
  }

  Path folder() {
    return folder;
  }

  Store store(String name) {
    return stores.get(name);
  }

  /**
   * The arguments of a command on the site's map. A site with PostgreSQL keeps its ledger there.
   */
  List<String> command(String name, String... flags) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                name,
                folder.resolve("map.json").toString(),
                "--json",
                "--state",
                folder.resolve("state").toString()));
    if (store("postgresql") instanceof PostgresStore postgres) {
      arguments.addAll(List.of("--ledger", postgres.login()));
    }
    arguments.addAll(List.of(flags));
    return arguments;
  }

  Connection ledger() throws SQLException {
    return DriverManager.getConnection(
        store("postgresql") instanceof PostgresStore postgres
            ? postgres.login() + "&currentSchema=drover"
            : "jdbc:sqlite:" + folder.resolve("state/ledger.db"));
  }

  List<Section> sections() throws Exception {
    List<Section> sections = new ArrayList<>();
    for (Store store : stores.values()) {
      sections.addAll(store.save());
    }
    return sections;
  }

  Map<String, String> particulars() throws Exception {
    Map<String, String> particulars = new LinkedHashMap<>(Map.of("CR", "\r"));
    for (Store store : stores.values()) {
      particulars.putAll(store.particulars());
    }
    return particulars;
  }

  Map<String, String> ruleHashes() throws IOException {
    return RuleHashes.of(Files.readString(folder.resolve("map.json")));
  }

  /** Adds what a fixture holds. */
  void restore(String fixture) throws Exception {
    List<Section> sections = Section.parse(fixture);
    for (Section section : sections) {
      if (stores.containsKey(section.get("store"))) {
        String filled = Placeholders.of(particulars(), sections).filled(section.written());
        if (filled.contains("{{" + RuleHashes.PREFIX)) {
          filled = new Placeholders(ruleHashes()).filled(filled);
        }
        assertThat(filled).doesNotContainPattern("[{][{][a-z]");
        store(section.get("store")).restore(Section.parse(filled).get(0));
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Store store : stores.values()) {
      store.close();
    }
  }
}
