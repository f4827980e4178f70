package dev.drover.tables.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.testkit.PostgresServer;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test databases on servers that all tests share, and a map from one to another. */
@Timeout(90)
public abstract class DatabaseTest {
  @TempDir protected Path folder;
  protected TestDatabase from;
  protected TestDatabase to;
  protected final Map<String, Object> source = TestMap.type("TableSource", "connection", "from");
  protected final Map<String, Object> sink = TestMap.type("TableSink", "connection", "to");
  private ExtensionContext.Store servers;

  @RegisterExtension
  final BeforeEachCallback findServers =
      context -> servers = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);

  protected TestDatabase database(TestEngine engine) {
    try {
      return TestDatabase.create(engine, folder, servers);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  protected void between(TestEngine origin, TestEngine target) {
    assumeTrue(
        MysqlServer.MYSQLD == null || origin == TestEngine.MYSQL || target == TestEngine.MYSQL,
        "The pass on MySQL leaves out what does not use it");
    from = database(origin);
    to = database(target);
  }

  protected TestMap map() {
    return TestMap.of(folder, source, List.of(sink))
        .with("connections", Map.of("from", from.connection(), "to", to.connection()));
  }

  /** The map, with other accounts where they are named. */
  protected TestMap mapAs(Map<String, String> usernames) {
    Map<String, Map<String, Object>> connections =
        Map.of("from", from.connection(), "to", to.connection());
    connections.forEach(
        (side, connection) ->
            connection.put("username", usernames.getOrDefault(side, PostgresServer.USER)));
    return map().with("connections", connections);
  }

  /** Runs to the end, which includes the comparison, and gives the warnings. */
  protected String copy() {
    TestMap map = map();
    map.complete();
    return String.join("\n", map.warnings());
  }

  /** Runs, expecting it to end otherwise, and gives all that it said. */
  protected String failure(RunSummary.Status expected) {
    TestMap map = map();
    RunSummary summary = map.run();
    String said = summary.error() + " " + map.causes() + " " + map.warnings();
    assertThat(summary.status()).as(said).isEqualTo(expected);
    return said;
  }

  protected RunSummary redeliver() {
    return map().redeliver();
  }

  /** Every row that has been set aside, as a line of JSON. */
  protected List<String> setAside() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : map().setAside()) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }

  protected String incomplete() {
    return failure(RunSummary.Status.INCOMPLETE);
  }

  protected String refusal() {
    return failure(RunSummary.Status.FAILED);
  }

  /** Loads some chunks and stops. */
  protected void loadOnly(int chunks) {
    RunSummary summary = map().run(RunOptions.of(RunOptions.Mode.RUN).withLimit(chunks));
    assertThat(summary.delivered()).as(summary.toString()).isEqualTo(chunks);
    assertThat(summary.status()).isEqualTo(RunSummary.Status.STOPPED);
  }

  @SafeVarargs
  protected final void rules(Map<String, String>... rules) {
    List<Map<String, String>> all = new ArrayList<>();
    for (Map<String, String> rule : rules) {
      all.add(rule);
    }
    sink.put("rules", all);
  }

  protected void assertSameRows(String query) {
    assertThat(to.rows(query)).isNotEmpty().isEqualTo(from.rows(query));
  }

  /** The reservations of a sign-off, each as its kind and its message. */
  protected List<String> reservations() {
    return map().signOff().reservations().stream()
        .map(each -> each.kind() + ": " + each.message())
        .toList();
  }

  /** Asks twice, since a finding must stand for as long as it is true. */
  protected void assertBlocked(String kind, String words) {
    for (int round = 0; round < 2; round++) {
      assertThat(reservations())
          .anyMatch(each -> each.startsWith(kind + ":") && each.contains(words));
    }
  }

  protected void assertSignedOff() {
    assertThat(reservations()).isEmpty();
  }
}
