package dev.drover.sharepoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Digest;
import dev.drover.engine.control.Timings;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.run.Bottleneck;
import dev.drover.sharepoint.mock.Call;
import dev.drover.sharepoint.mock.Keys;
import dev.drover.sharepoint.mock.MockGraph.Fault;
import dev.drover.sharepoint.mock.OfficeFiles;
import dev.drover.testkit.TestMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest extends LibraryTest {

  /** Each document meets one fault, at a later call than the one before it. */
  @ParameterizedTest
  @EnumSource(names = {"LOST_REPLY", "ERROR"})
  void aFaultAtAnyWriteCostsNothing(Fault fault) {
    int count = 9;
    TestMap map =
        map("columns", Map.of("Title", "${name}"), "contentType", "Contract")
            .with("threads", 1)
            .with("batchSize", 1);
    for (String round : List.of("first", "second")) {
      String reader = round.equals("first") ? ADA : BOB;
      for (int each = 0; each < count; each++) {
        source.put(
            file(each + ".docx", OfficeFiles.word(round + each))
                .withName(round + each + ".docx")
                .withPermissions(List.of(allow(reader, "read"))));
      }
      graph.faults = atEachWriteInTurn(fault);
      map.complete();
      graph.faults = call -> Fault.NONE;

      assertThat(library.files())
          .hasSize(count)
          .allSatisfy(
              file -> {
                assertThat(file.path()).startsWith(round);
                assertThat(OfficeFiles.text(file.bytes()))
                    .contains(file.path().replace(".docx", ""));
                assertThat(access(file)).containsOnlyKeys(reader);
              });
      assertSignedOff(map);
    }
    assertThat(graph.openSessions()).isZero();
    assertThat(map.rollback(null).removed()).isEqualTo(count);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST_REPLY", "ERROR"})
  void aHistorySurvivesThemToo(Fault fault) {
    for (int each = 0; each < 9; each++) {
      source.put(each + ".txt", series(each + ".txt", "1.0", "2.0"));
    }
    TestMap map =
        map("versions", "history", "columns", Map.of("Title", "${key}"))
            .with("threads", 1)
            .with("batchSize", 1);
    graph.faults = atEachWriteInTurn(fault);

    map.complete();

    assertThat(library.files())
        .hasSize(9)
        .allSatisfy(file -> assertThat(file.bytes()).asString().isEqualTo("2.0"));
    assertSignedOff(map);
    assertThat(map.rollback(null).removed()).isEqualTo(18);
    assertThat(library.paths()).isEmpty();
  }

  @Test
  void allThreadsSitOutAPause() {
    IntStream.range(0, 24).forEach(each -> source.put(file("f" + each)));
    AtomicInteger calls = new AtomicInteger();
    graph.faults =
        call ->
            switch (calls.incrementAndGet()) {
              case 30 -> Fault.THROTTLE;
              case 60 -> Fault.LAST_OF_QUOTA;
              default -> Fault.NONE;
            };

    assertThat(map().with("threads", 4).with("batchSize", 2).complete().delivered()).isEqualTo(24);

    assertThat(calls).hasValueGreaterThan(60);
    assertThat(graph.earlyCalls()).isEmpty();
  }

  @Test
  void anUploadGoesOnAfterALostReplyAndStartsAgainAfterExpiry() {
    byte[] bytes = new byte[11 << 20];
    new Random(1).nextBytes(bytes);
    source.put(file("large.bin", bytes));
    AtomicInteger fragments = new AtomicInteger();
    graph.faults =
        call ->
            call.method().equals("PUT")
                ? switch (fragments.incrementAndGet()) {
                  case 2 -> Fault.EXPIRY;
                  case 3 -> Fault.LOST_REPLY;
                  default -> Fault.NONE;
                }
                : Fault.NONE;

    map().complete();

    assertThat(fragments).hasValue(4);
    assertThat(library.files())
        .map(file -> Digest.of(file.bytes()))
        .containsExactly(Digest.of(bytes));
    assertThat(graph.takeCalls()).noneMatch(call -> call.contains("/download/"));
  }

  @Test
  void aSessionWhoseAddressWasLostBlocksNoNewFile() {
    source.put(file("large.bin", new byte[5 << 20]));
    AtomicInteger sessions = new AtomicInteger();
    graph.faults =
        call ->
            call.path().endsWith("/createUploadSession") && sessions.incrementAndGet() == 1
                ? Fault.LOST_REPLY
                : Fault.NONE;

    map().complete();

    assertThat(library.paths()).containsExactly("large.bin");
  }

  @Test
  void signsInWithACertificate() throws Exception {
    Keys keys = Keys.shared(folder);
    graph.trust(keys.certificate());
    source.put(file("a.txt"));
    connection.remove("clientSecret");

    connection.put("certificate", keys.certificatePem());
    assertThat(map().run().error()).contains("PRIVATE KEY");
    connection.put("certificate", keys.keyPem() + keys.certificatePem());
    assertThat(map().complete().delivered()).isEqualTo(1);
  }

  @Test
  void saysWhatToDoAboutASecretASiteOrALibrary() {
    source.put(file("a.txt"));

    assertThat(map("site", "https://example.sharepoint.com/sites/hr").dryRun().error())
        .contains("Sites.Selected");
    assertThat(map("library", "Shared").dryRun().error())
        .contains("no library Shared", "Documents");
    connection.put("clientSecret", "the-wrong-one");
    assertThat(map().run().error()).contains("AADSTS7000215").doesNotContain("the-wrong-one");
  }

  /** Befalls the first document's first write, the second's second, and so on. */
  private Function<Call, Fault> atEachWriteInTurn(Fault fault) {
    AtomicInteger turn = new AtomicInteger();
    AtomicInteger writes = new AtomicInteger();
    Set<String> begun = new HashSet<>();
    return call -> {
      // Each document starts by asking whether its name is free.
      if (call.method().equals("GET")
          && call.path().matches(".*root:/[a-z]*\\d\\.\\w+")
          && begun.add(call.path().replaceFirst(".*(\\d)\\.\\w+", "$1"))) {
        turn.incrementAndGet();
        writes.set(0);
      }
      return !call.method().equals("GET") && writes.incrementAndGet() == turn.get()
          ? fault
          : Fault.NONE;
    };
  }

  @Test
  void refusesItsSourceUnderAnotherName() {
    library.put("a.txt", new byte[1]);
    TestMap map =
        map("permissions", "skip")
            .with("source", TestMap.type("SharePointSource", "connection", "graph", "user", ADA));

    assertThat(map.run().error()).contains("under another name");
    assertThat(library.paths()).containsExactly("a.txt");
  }

  @Test
  void moreThreadsAreNoAdviceUnderAQuota() {
    MigrationMap map = map().load();
    Timings.StepTime time = new Timings.StepTime(9, 9);

    assertThat(
            Bottleneck.of(map, Map.of(map.sinks().get(0).label(), time), 1).orElseThrow().advice())
        .contains("1250 units a minute")
        .doesNotContain("Raise threads");
  }
}
