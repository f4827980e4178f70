package dev.drover.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.testkit.PostgresServer;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can happen only to a ledger on a server. */
class PostgresLedgerTest {
  @TempDir Path folder;
  private final Server from = new Server(200);
  private final Server to = new Server(0);

  private TestMap map(String ledger) {
    return EngineCase.map(folder, from, to, List.of(EngineCase.SINK)).ledger(ledger);
  }

  @Test
  void aRunAndItsLockOutlastACrashOfTheServer() throws IOException {
    PostgresServer server = LedgerKind.server();
    TestMap map = map(server.newLedger());
    CountDownLatch restarted = new CountDownLatch(1);
    from.onRead =
        key -> {
          if (key.equals("item020")) {
            server.crash();
            server.resume();
            assertThatThrownBy(map::run).hasMessageContaining("already running");
            restarted.countDown();
          }
        };
    assertThat(map.complete().delivered()).isEqualTo(200);
    assertThat(restarted.getCount()).isZero();
    assertThat(to.target).containsExactlyInAnyOrderElementsOf(from.items.keySet());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitThatGetsNoAnswerCountsOnce(boolean arrives) throws IOException {
    PostgresServer server = LedgerKind.server();
    try (LedgerLine line = new LedgerLine(server.port())) {
      line.cutCommits(15, arrives);
      // Without prepared statements, every commit is spelt out on the line.
      String url = line.reroute(server.newLedger()) + "&prepareThreshold=0";
      RunSummary run = map(url).with("batchSize", 10).complete();
      assertThat(line.commitsCut()).isGreaterThan(2);
      assertThat(List.of(run.listed(), run.delivered(), run.documents())).containsOnly(200L);
    }
    assertThat(to.target).containsExactlyInAnyOrderElementsOf(from.items.keySet());
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://127.0.0.1:PORT/postgres?user=drover&password=hush-hush, password authentication failed",
    "jdbc:postgresql://127.0.0.1:FREE/postgres?password=hush-hush, 127.0.0.1:FREE",
    "jdbc:postgresql://drover:hush-hush@127.0.0.1:PORT/postgres, Write the ledger's URL as",
    "jdbc:postgresql://127.0.0.1:PORT/postgres;password=hush-hush, Write the ledger's URL as",
    "jdbc:postgresql://127.0.0.1:PORT/postgres?password=hush-hush%, %25 for a %",
    "postgres://drover:hush-hush@127.0.0.1:PORT/postgres, must start with jdbc:postgresql:"
  })
  void aBadUrlIsExplainedWithoutItsPassword(String url, String message) throws IOException {
    String free = Integer.toString(Programs.freePort());
    String filled =
        url.replace("PORT", Integer.toString(LedgerKind.server().port())).replace("FREE", free);
    assertThatThrownBy(() -> Ledger.open(filled))
        .hasMessageContaining(message.replace("FREE", free))
        .satisfies(failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain("hush"));
  }
}
