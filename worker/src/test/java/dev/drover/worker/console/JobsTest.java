package dev.drover.worker.console;

import static dev.drover.worker.console.TestClient.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.control.Stop;
import dev.drover.support.Json;
import dev.drover.testkit.TestMap;
import dev.drover.worker.cli.Main;
import dev.drover.worker.command.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsTest {
  @TempDir Path folder;
  private TestMaps maps;
  private TestServer worker;

  @BeforeEach
  void serve() throws IOException {
    maps = new TestMaps(folder);
    worker = TestServer.in(folder);
  }

  @AfterEach
  void stop() {
    maps.letGo();
    worker.close();
  }

  private String copy() throws IOException {
    maps.map("copy", Map.of());
    return worker.open("copy", "");
  }

  private Path write(String name, String text) throws IOException {
    return TestMaps.write(folder, name, text);
  }

  private String share(String keep) throws IOException {
    maps.map(
        "share",
        Map.of(
            "batchSize",
            100,
            "source",
            TestMap.type("FileSource", "directory", folder.resolve("share").toString()),
            "steps",
            List.of(
                TestMap.type("Filter", "id", "no-litter", "keep", keep),
                TestMaps.sink(maps.out()).get(0))));
    return worker.open("share", "");
  }

  private Object total(String job, String query) {
    return worker.get(job + "/items?" + query).json().get("total");
  }

  @Test
  void failuresStayOnTheJobWhateverALaterRunDid() throws IOException {
    maps.breakTwo();
    String job = copy();
    worker.act(job, "run", "");
    maps.mend();
    Map<String, Object> after = worker.act(job, "retry", "{'cause': 'locked'}");
    assertThat(at(after, "lastRun.status")).isEqualTo("complete");
    assertThat(at(after, "state")).isEqualTo("needsAttention");
    assertThat(at(after, "causes.0.cause")).isEqualTo("damaged");
    ((Map<?, ?>) after.get("counts"))
        .forEach(
            (state, count) ->
                assertThat(total(job, "state=" + state)).as("%s", state).isEqualTo(count));
    assertThat(at(after, "counts.failed")).isEqualTo(1);
  }

  @Test
  void theVerdictFollowsADeltaAnEditAndAFailedCheck() throws IOException {
    write("a.txt", "a");
    String job = share("true");
    worker.act(job, "run", "");
    assertThat(worker.act(job, "signoff", "")).containsEntry("state", "verified");
    write("b.txt", "b");
    assertThat(worker.act(job, "run", ""))
        .containsEntry("state", "inProgress")
        .containsEntry("remedies", List.of("verify"));
    assertThat(worker.act(job, "verify", "")).containsEntry("state", "verified");
    assertThat(worker.get("/api/jobs").body()).contains("\"state\":\"verified\"");
    share("name != 'b.txt'");
    assertThat(worker.get("/api/jobs").body()).doesNotContain("\"state\":\"verified\"");
    share("true");
    Files.move(folder.resolve("share"), folder.resolve("unmounted"));
    assertThat(worker.act(job, "signoff", "")).containsEntry("state", "needsAttention");
    assertThat(worker.act(job, "keep", "")).containsEntry("state", "needsAttention");
  }

  @Test
  void aMissingCopyShowsAsMissingEverywhereAndALossCanBeAccepted() throws IOException {
    write("kept.txt", "a");
    write("lost.txt", "b");
    write("blocked.txt", "c");
    String job = share("true");
    worker.act(job, "run", "");
    for (String name : List.of("kept.txt", "lost.txt", "blocked.txt")) {
      Files.delete(maps.out().resolve(name));
    }
    Files.createDirectories(maps.out().resolve("blocked.txt/inside"));
    Files.delete(folder.resolve("share/lost.txt"));
    Object seen = worker.act(job, "signoff", "").get("revision");
    assertThat(at(worker.get("/api/items?q=kept").json(), "items.0.state")).isEqualTo("missing");
    assertThat(total(job, "state=inTarget")).isEqualTo(0);
    assertThat(worker.get(job + "/report?format=html").body()).contains("Missing now", "kept.txt");
    Map<String, Object> repaired = worker.act(job, "repair", "{'confirm': '" + seen + "'}");
    assertThat(maps.out().resolve("kept.txt")).hasContent("a");
    assertThat(maps.out().resolve("blocked.txt/inside")).exists();
    assertThat(at(repaired, "causes.0.item")).isEqualTo("blocked.txt");
    String accept =
        "{'kind': 'missing', 'key': 'lost.txt', 'reason': 'Obsolete', 'person': 'Records', 'confirm': '%s'}";
    assertThat(worker.post(job + "/actions/accept", accept.formatted(seen)).refusal(409))
        .contains("has changed since");
    assertThat(
            at(
                worker.act(job, "accept", accept.formatted(repaired.get("revision"))),
                "task.outcome"))
        .isEqualTo("Accepted 1 exception.");
    assertThat(at(worker.get(job + "/findings/accepted").json(), "findings.0.acceptance.person"))
        .isEqualTo("Records");
  }

  @Test
  void aRemovalTakesOnlyWhatWasShown() throws IOException {
    for (String name : List.of("a.txt", "b.txt", "c.txt")) {
      write(name, name);
    }
    String job = share("true");
    worker.act(job, "run", "");
    Files.delete(folder.resolve("share/a.txt"));
    Object shown = at(worker.act(job, "withdrawGone", ""), "removal.confirm");
    Files.delete(folder.resolve("share/b.txt"));
    Map<String, Object> refused = worker.act(job, "withdrawGone", "{'confirm': '" + shown + "'}");
    assertThat(at(refused, "task.error").toString()).contains("nothing was removed");
    assertThat(worker.get(job + "/lists/removal?format=csv").body()).contains("a.txt", "b.txt");
    assertThat(worker.post(job + "/actions/withdrawGone", "{'dryRun': true}").refusal(400))
        .contains("no field");
    assertThat(maps.out().toFile().list()).hasSize(3);
    worker.act(job, "withdrawGone", "{'confirm': '" + at(refused, "removal.confirm") + "'}");
    assertThat(maps.out().toFile().list()).containsExactly("c.txt");
    String run = "{'runId': '" + at(refused, "lastRun.runId") + "'";
    worker.act(
        job,
        "rollback",
        run
            + ", 'confirm': '"
            + at(worker.act(job, "rollback", run + "}"), "removal.confirm")
            + "'}");
    assertThat(maps.out().resolve("c.txt")).doesNotExist();
  }

  @Test
  void resumingGoesOnWithTheSameWork() throws IOException {
    String job = copy();
    worker.act(job, "run", "");
    maps.map(
        "copy",
        Map.of(
            "steps",
            List.of(
                TestMap.type(
                    "FileSink", "directory", maps.out().toString(), "path", "new/${name}"))));
    assertThat(at(worker.act(job, "redeliver", "{'limit': 4}"), "lastRun.status"))
        .isEqualTo("stopped");
    Object stopped = at(worker.act(job, "resume", "{'limit': 2}"), "lastRun.runId");
    worker.ended(worker.post("/api/runs/" + stopped + "/resume", "").runId());
    assertThat(maps.out().toFile().list()).containsExactly("new");
  }

  @Test
  void aRetryDeliversAMendedCell() throws IOException {
    write("a.txt", "a");
    Path index = write("index.csv", "file,pages\na.txt,many\n");
    maps.map(
        "index",
        Map.of(
            "source",
            TestMap.type("CsvSource", "file", index.toString(), "contentColumn", "file"),
            "steps",
            List.of(
                TestMap.type("ConvertProperties", "properties", List.of("pages"), "to", "decimal"),
                TestMaps.sink(maps.out()).get(0))));
    String job = worker.open("index", "");
    assertThat(at(worker.act(job, "run", ""), "counts.failed")).isEqualTo(1);
    write("index.csv", "file,pages\na.txt,4711\n");
    assertThat(at(worker.act(job, "retry", ""), "counts.failed")).isEqualTo(0);
    assertThat(maps.out().resolve("a.txt.meta.json")).content().contains("4711");
    write("index.csv", "file,pages\na.txt,4711\nabsent.txt,1\n");
    assertThat(at(worker.act(job, "run", ""), "causes.0.whileListing")).isEqualTo(true);
    assertThat(worker.get(job.replace("/api", "")).body())
        .contains("to list again")
        .doesNotContain("/actions/retry");
  }

  @Test
  void searchIgnoresCaseAndAccentsAndKeepsItsFilter() throws IOException {
    for (String name :
        List.of(
            "Re\u0301sume\u0301 E\u0301lodie.pdf",
            "Договор.docx",
            "report.pdf",
            "Legal/report.pdf",
            "report.tmp")) {
      write(name, "x");
    }
    String job = share("name != 'report.tmp'");
    worker.act(job, "run", "");
    Map.of(
            "élodie",
            1,
            "RESUME Elodie",
            1,
            "договор",
            1,
            "report.pdf",
            2,
            "Legal\\report.pdf",
            1,
            folder + "/share/Legal/report.pdf",
            1,
            "100%",
            0)
        .forEach(
            (text, count) ->
                assertThat(total(job, "q=" + URLEncoder.encode(text, UTF_8)))
                    .as(text)
                    .isEqualTo(count));
    assertThat(at(worker.get(job + "/items?q=report&state=filtered").json(), "items.0.filteredBy"))
        .isEqualTo("no-litter");
    assertThat(worker.get("/search?q=report&limit=1&offset=1").body())
        .contains("2–2 of 3", "Previous", "Next");
  }

  @Test
  void aSecondClickShowsTheWorkOfTheFirst() throws IOException {
    String page = copy().replace("/api", "");
    maps.hold();
    for (int click = 0; click < 2; click++) {
      assertThat(worker.post(page + "/actions/run", "").header("Location")).isEqualTo(page);
    }
    assertThat(Json.array(worker.get("/api/runs").body())).hasSize(1);
  }

  @Test
  void jobsThatShareARunIdKeepTheirOwnRuns() throws IOException {
    for (int count = 1; count <= 2; count++) {
      write(count + "/a.txt", "a");
      write("2/b.txt", "b");
      Path map =
          maps.map(
              "m" + count,
              Map.of(
                  "source",
                  TestMap.type("FileSource", "directory", folder + "/share/" + count),
                  "steps",
                  TestMaps.sink(maps.out() + "/" + count)));
      Terminal silent =
          new Terminal(
              new PrintWriter(new StringWriter()), new PrintWriter(new StringWriter()), false);
      assertThat(
              Main.execute(
                  silent,
                  new Stop(),
                  Map.of(),
                  "run",
                  map.toString(),
                  "--run-id",
                  "night",
                  "--state",
                  folder + "/state"))
          .isZero();
    }
    for (int count = 1; count <= 2; count++) {
      assertThat(worker.get(worker.open("m" + count, "") + "/runs/night").json())
          .containsEntry("delivered", count);
    }
  }

  @Test
  void aSecretIsHeldInMemoryAndAPasswordMayBeAUsersName() throws IOException {
    maps.map(
        "copy",
        Map.of(
            "parameters",
            TestMaps.required("user", "password"),
            "steps",
            TestMaps.sink(maps.out() + "/${param.user}"),
            "connections",
            Map.of(
                "mail",
                TestMap.type(
                    "MailBoxProvider",
                    "host",
                    "127.0.0.1",
                    "username",
                    "${param.user}",
                    "password",
                    "${param.password}"))));
    String job =
        worker.open("copy", "{'parameters': {'user': 'same-word', 'password': 'same-word'}}");
    assertThat(at(worker.act(job, "run", ""), "counts.inTarget")).isEqualTo(10);
    assertThat(worker.post(job + "/actions/run", "{'parameters': {'user': 'other'}}").refusal(400))
        .contains("Only a secret");
    worker.close();
    worker = TestServer.in(folder);
    assertThat(worker.get(job).json())
        .containsEntry("lackingSecrets", List.of("password"))
        .containsEntry("parameters", Map.of("user", "same-word"));
    assertThat(worker.post(job + "/actions/run", "").refusal(400)).contains("never stored");
    worker.act(job, "holdSecrets", "{'parameters': {'password': 'typed-in-the-console'}}");
    assertThat(worker.act(job, "signoff", "")).containsEntry("state", "verified");
    TestMaps.assertNowhere(folder, "typed-in-the-console");
  }

  @Test
  void aWaveIsSignedOffOnlyWhenEveryRowIs() throws IOException {
    write("ada/1.txt", "1");
    write("bob/2.txt", "2");
    maps.map(
        "homes",
        Map.of(
            "parameters",
            TestMaps.required("user", "password"),
            "source",
            TestMap.type("FileSource", "directory", folder + "/share/${param.user}"),
            "steps",
            TestMaps.sink(maps.out() + "/${param.user}"),
            "connections",
            Map.of(
                "mail",
                TestMap.type(
                    "MailBoxProvider",
                    "host",
                    "127.0.0.1",
                    "username",
                    "x",
                    "password",
                    "${param.password}"))));
    String rows = "User;Password\nada;secret-of-a-row\nbob;secret-of-a-row\nbob;secret-of-a-row\n";
    Map<String, Object> partial = wave(rows + "cy;\n");
    assertThat(partial).containsEntry("signedOff", false);
    assertThat(at(partial, "rows.0.place")).isEqualTo("wave.csv line 5");
    assertThat(at(partial, "counts.verified")).isEqualTo(2);
    assertThat(worker.get("/api/waves/" + partial.get("id") + "/report?format=html").body())
        .contains("The wave is not ready", "line 5");
    Map<String, Object> whole = wave(rows);
    assertThat(whole).containsEntry("signedOff", true);
    assertThat(worker.get("/api/waves/" + whole.get("id") + "/report?format=html").body())
        .contains("A wave of 2 jobs", "Every job is signed off");
    assertThat(
            worker
                .send(
                    "POST",
                    "/api/maps/homes/waves",
                    Map.of("csv", "user,password,otu\nada,secret-of-a-row,x\n"))
                .body())
        .contains("is no parameter of the map");
    assertThat(worker.post("/api/waves/" + whole.get("id") + "/actions/withdraw", "").refusal(400))
        .contains("a look at each job");
    TestMaps.assertNowhere(folder, "secret-of-a-row");
  }

  private Map<String, Object> wave(String csv) {
    String wave =
        "/api/waves/"
            + worker.send("POST", "/api/maps/homes/waves", Map.of("csv", csv)).json().get("id");
    for (String action : List.of("run", "signoff")) {
      worker.post(wave + "/actions/" + action, "").json();
      TestClient.await("the wave", () -> worker.get(wave).json().get("action") == null);
    }
    return worker.get(wave).json();
  }
}
