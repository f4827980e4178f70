package dev.drover.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.job.RunOptions;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A map from one {@link Server} to another. Each test runs once on each kind of ledger. */
@ParameterizedClass
@EnumSource(LedgerKind.class)
abstract class EngineCase {
  static final Map<String, Object> SINK = TestMap.type("FakeSink", "connection", "to");

  @Parameter LedgerKind kind;
  @TempDir Path folder;
  String ledger;
  final Server from = new Server(30);
  final Server to = new Server(0);

  @BeforeEach
  void chooseLedger() throws IOException {
    ledger = kind.newLedger();
  }

  TestMap map() {
    return map(List.of(SINK));
  }

  TestMap map(List<Map<String, Object>> steps) {
    return map(folder, from, to, steps).ledger(ledger);
  }

  static TestMap map(Path folder, Server from, Server to, List<Map<String, Object>> steps) {
    return TestMap.of(folder, TestMap.type("FakeSource", "connection", "from"), steps)
        .with("batchSize", 4)
        .with("connections", connections(from, to, 16));
  }

  Map<String, Object> connections(int maxSessions) {
    return connections(from, to, maxSessions);
  }

  private static Map<String, Object> connections(Server from, Server to, int maxSessions) {
    return Map.of(
        "from",
        TestMap.type("FakeLink", "server", from.name, "maxSessions", maxSessions),
        "to",
        TestMap.type("FakeLink", "server", to.name));
  }

  static RunOptions options() {
    return RunOptions.of(RunOptions.Mode.RUN);
  }

  void assertEachArrivedOnce() {
    assertThat(to.target).containsExactlyInAnyOrderElementsOf(from.items.keySet());
  }
}
