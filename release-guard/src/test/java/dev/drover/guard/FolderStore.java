package dev.drover.guard;

import dev.drover.support.OwnerOnly;
import dev.drover.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The site's folder: the map, sources, targets, and SQLite databases as SQL. */
record FolderStore(Path root) implements Store {
  @Override
  public List<Section> save() throws IOException {
    List<Section> sections = new ArrayList<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.sorted().toList()) {
        String name = root.relativize(path).toString();
        if (name.endsWith(".db")) {
          String format = sqlite(path, "PRAGMA user_version").strip();
          sections.add(
              Section.of(
                  "folder", name, sqlite(path, ".dump") + "PRAGMA user_version = " + format + ";"));
        } else if (!name.matches("state.*|.*[.]db-(wal|shm|journal)")) {
          sections.addAll(plain(path, name));
        }
      }
    }
    return sections;
  }

  @Override
  public void restore(Section section) throws IOException, SQLException {
    Path path = root.resolve(section.name());
    Files.createDirectories(path.getParent());
    if (section.name().endsWith("/")) {
      Files.createDirectories(path);
    } else if (section.name().endsWith(".db")) {
      try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + path);
          Statement statement = database.createStatement()) {
        statement.executeUpdate(section.text());
      }
    } else {
      Files.writeString(path, section.text());
      Files.setLastModifiedTime(path, FileTime.from(Instant.parse(section.get("modified"))));
    }
  }

  @Override
  public Map<String, String> particulars() throws IOException {
    Map<String, String> particulars = new LinkedHashMap<>();
    particulars.put("folder", root.toString());
    particulars.put("folded folder", root.toString().toLowerCase(Locale.ROOT));
    particulars.put("working folder", Path.of("").toAbsolutePath().toString());
    if (OwnerOnly.hasModes(root)) {
      // A receipt has its copy's mode and group, which depend on who restores the fixture.
      Path probe = Files.createFile(root.resolve("probe"));
      particulars.put(
          "mode of a new file",
          "\"mode\":\"%o %s\""
              .formatted(
                  (int) Files.getAttribute(probe, "unix:mode") & 0b111_111_111,
                  Files.getAttribute(probe, "unix:gid")));
      Files.delete(probe);
    }
    return particulars;
  }

  @Override
  public void close() {}

  private static List<Section> plain(Path path, String name) throws IOException {
    if (Files.isDirectory(path)) {
      return PathUtils.isEmptyDirectory(path)
          ? List.of(Section.of("folder", name + "/", ""))
          : List.of();
    }
    return List.of(
        Section.of("folder", name, Files.readString(path))
            .with("modified", Files.getLastModifiedTime(path).toInstant()));
  }

  private static String sqlite(Path database, String command) {
    return Programs.run(
        List.of(Programs.require("sqlite3").toString(), database.toString(), command));
  }
}
