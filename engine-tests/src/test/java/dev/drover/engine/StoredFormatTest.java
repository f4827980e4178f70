package dev.drover.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.api.Digest;
import dev.drover.engine.ledger.Ledger;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens a ledger that format 1 wrote. Its one run listed six items: item001 failed, item002 is in
 * doubt though it did arrive, item005 is pending, and the rest were delivered with a child each.
 */
class StoredFormatTest {
  @TempDir Path folder;

  @Test
  void aLedgerOfFormatOneIsReadAndResumed() throws IOException {
    Server from = new Server("old-source", 6);
    Server to = new Server("old-target", 0);
    TestMap map =
        EngineCase.map(folder, from, to, List.of(TestMap.type("Split"), EngineCase.SINK))
            .with("batchSize", 1);
    Path fixture = Path.of("src/test/resources/ledger-format-1.db");
    Files.copy(fixture, Files.createDirectories(folder.resolve("state")).resolve("ledger.db"));
    Stream.of("item000", "item002", "item003", "item004")
        .forEach(key -> to.target.addAll(List.of(key, key + "#1")));

    assertThat(map.report())
        .map(line -> line.key() + " " + line.state() + " " + line.runId())
        .containsExactly(
            "item000 delivered first",
            "item000#1 delivered first",
            "item001 failed first",
            "item002 inDoubt first",
            "item003 delivered first",
            "item003#1 delivered first",
            "item004 delivered first",
            "item004#1 delivered first",
            "item005 pending first");
    assertThat(map.report().get(0).sha256())
        .isEqualTo(Digest.of("item000".getBytes(UTF_8)).sha256());

    map.complete();
    assertThat(from.reads).containsExactlyInAnyOrder("item001", "item002", "item005");
    assertThat(to.target).hasSize(12).doesNotHaveDuplicates();
    assertThat(map.verify().same()).isEqualTo(12);
  }

  @Test
  void aLedgerFromANewerReleaseIsRefusedByName() throws SQLException {
    Path file = folder.resolve("ledger.db");
    try (java.sql.Connection newer = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = newer.createStatement()) {
      statement.execute("PRAGMA user_version = 99");
    }
    assertThatThrownBy(() -> Ledger.open(file))
        .hasMessageContainingAll(file.toString(), "format 99", "Upgrade Drover");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 20})
  void aDamagedLedgerIsNamedAndLeftAsItIs(int page) throws IOException {
    Path file = folder.resolve("ledger.db");
    Ledger.open(file).close();
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, page * 4096, (page + 1) * 4096, (byte) 0xff);
    Files.write(file, bytes);
    assertThatThrownBy(() -> Ledger.open(file))
        .hasMessageContainingAll(file.toString(), "damaged", "backup");
    assertThat(file).hasBinaryContent(bytes);
  }

  private Path formatOne() throws IOException {
    return Files.copy(Path.of("src/test/resources/ledger-format-1.db"), folder.resolve("old.db"));
  }

  private static List<String> query(Path ledger, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (java.sql.Connection connection = DriverManager.getConnection("jdbc:sqlite:" + ledger);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  @Test
  void aConvertedLedgerHasTheShapeOfANewOneAndTheOldOneIsKept() throws Exception {
    Path old = formatOne();
    Path fresh = folder.resolve("new.db");
    Ledger.open(old).close();
    Ledger.open(fresh).close();
    String shape =
        "SELECT m.name || ' ' || coalesce(c.name || ' ' || c.type || c.\"notnull\", '') FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1";
    assertThat(query(old, shape)).isEqualTo(query(fresh, shape));
    assertThat(query(Path.of(old + ".format-1"), "PRAGMA user_version")).containsExactly("1");
  }

  @Test
  void aConversionThatIsCutOffAtItsEndLeavesFormatOneWhole() throws Exception {
    Path old = formatOne();
    String dump = "SELECT sql FROM sqlite_master WHERE type = 'table'";
    List<String> before = query(old, dump);
    // Its last statement drops this column, which an index prevents.
    try (java.sql.Connection connection = DriverManager.getConnection("jdbc:sqlite:" + old);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE INDEX obstacle ON items (done_rules)");
      assertThatThrownBy(() -> Ledger.open(old)).hasMessageContaining("obstacle");
      assertThat(query(old, dump)).isEqualTo(before);
      assertThat(query(old, "PRAGMA user_version")).containsExactly("1");
      statement.execute("DROP INDEX obstacle");
    }
    Ledger.open(old).close();
    assertThat(query(old, "PRAGMA user_version")).containsExactly("2");
  }

  @Test
  void aLedgerIsNotConvertedUnderARunOfTheEarlierRelease() throws Exception {
    Path old = formatOne();
    Path lock =
        Files.createDirectories(Path.of(old + ".locks"))
            .resolve(query(old, "SELECT uid FROM jobs").get(0));
    Path program =
        Files.writeString(
            folder.resolve("Hold.java"),
            "class Hold { public static void main(String[] a) throws Exception { var f = new java.io.FileOutputStream(a[0]); f.getChannel().lock(); System.out.print('!'); System.in.read(); } }");
    Process holder =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                program.toString(),
                lock.toString())
            .start();
    try {
      assertThat(holder.getInputStream().read()).isEqualTo('!');
      assertThatThrownBy(() -> Ledger.open(old))
          .hasMessageContaining("is running on it with an earlier Drover");
    } finally {
      holder.destroyForcibly();
    }
  }
}
