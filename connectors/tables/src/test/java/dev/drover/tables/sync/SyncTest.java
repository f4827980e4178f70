package dev.drover.tables.sync;

import static dev.drover.tables.testing.TestEngine.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.builtin.RowChanges;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.report.Report;
import dev.drover.engine.report.ReportedJob;
import dev.drover.engine.run.RunResult;
import dev.drover.tables.database.Catalog;
import dev.drover.tables.testing.AlsoOnMysql;
import dev.drover.tables.testing.DatabaseTest;
import dev.drover.tables.testing.TestDatabase;
import dev.drover.tables.testing.TestEngine;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

@AlsoOnMysql
class SyncTest extends DatabaseTest {
  private static final String ITEMS = "SELECT id, note FROM items ORDER BY id";

  @BeforeEach
  void syncs() {
    sink.put("loadMode", "sync");
    source.put("chunkRows", 10);
  }

  private List<RowChanges> planned() {
    return List.copyOf(
        map().plan().stream()
            .flatMap(row -> Stream.ofNullable(row.rows()))
            .collect(
                Collectors.toMap(RowChanges::table, rows -> rows, RowChanges::plus, TreeMap::new))
            .values());
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, POSTGRESQL",
    "MYSQL, MYSQL",
    "SQLITE, SQLITE",
    "MYSQL, POSTGRESQL",
    "POSTGRESQL, MYSQL"
  })
  void onlyWhatDiffersIsWrittenPastForeignAndUniqueKeys(TestEngine origin, TestEngine target) {
    between(origin, target);
    from.items(30, true)
        .sql(
            "CREATE TABLE people (id int PRIMARY KEY, mail varchar(20) NOT NULL UNIQUE)",
            "INSERT INTO people SELECT n, CONCAT('m', n) FROM " + TestDatabase.numbers(30),
            "CREATE TABLE pets (name varchar(9), born date, owner int, PRIMARY KEY (name, born), FOREIGN KEY (owner) REFERENCES people (id) ON DELETE CASCADE)",
            "INSERT INTO pets VALUES ('O''Hé', '2020-01-02', 1), ('b', '2021-01-02', 30), ('c', '2022-01-02', 1)",
            "CREATE TABLE visits (page int)",
            "INSERT INTO visits VALUES (7), (7)");
    copy();
    assertThat(map().complete().rows()).isZero();
    from.sql(
        "UPDATE items SET note = NULL WHERE id = 2",
        "DELETE FROM items WHERE id = 15",
        "INSERT INTO items VALUES (-5, 1, 'low'), (900, 1, 'high')",
        "UPDATE people SET mail = 'x' WHERE id = 1",
        "UPDATE people SET mail = 'm1' WHERE id = 30",
        "UPDATE people SET mail = 'm30' WHERE id = 1",
        "INSERT INTO people VALUES (31, 'new')",
        "UPDATE pets SET owner = 31 WHERE born = '2020-01-02'",
        "INSERT INTO visits VALUES (7)");
    assertThat(planned())
        .containsExactly(
            new RowChanges("items", 2, 1, 1),
            new RowChanges("people", 1, 2, 0),
            new RowChanges("pets", 0, 1, 0),
            new RowChanges("visits", 3, 0, 2));
    assertThat(map().complete().rows()).isEqualTo(13);
    List.of(
            ITEMS,
            "SELECT * FROM people ORDER BY id",
            "SELECT * FROM pets ORDER BY born",
            "SELECT * FROM visits")
        .forEach(this::assertSameRows);
    assertThat(to.catalog(Catalog::foreignKeys)).hasSize(1);
    from.sql("DELETE FROM visits", "DELETE FROM items WHERE id = 900");
    assertThat(map().complete().rows()).isEqualTo(4);
    assertThat(map().complete().rows()).isZero();
    assertThat(reservations()).allMatch(each -> each.startsWith("notCopied") && origin != target);
  }

  @Test
  void theSummaryCountsWhatChangedAndTheCertificateWhatIsThere() {
    between(TestEngine.SQLITE, TestEngine.SQLITE);
    from.items(30, true)
        .sql("CREATE TABLE still (n int PRIMARY KEY)", "INSERT INTO still VALUES (1), (2)");
    copy();
    from.sql("DELETE FROM items WHERE id = 15");
    copy();

    Map<String, Long> summary =
        map()
            .withEngine(
                (engine, map) ->
                    RunResult.of(
                            engine.ledger(),
                            map,
                            engine.ledger().runs().of(engine.job(map), 1).get(0))
                        .rowsByTable());
    assertThat(summary).isEqualTo(Map.of("items", 1L));
    assertThat(certificate())
        .contains(">31 rows<")
        .containsPattern(">items</td><td[^>]*>29<")
        .containsPattern(">still</td><td[^>]*>2<");
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, POSTGRESQL", "SQLITE, MYSQL"})
  void aRangeThatSomeoneChangedIsAConflictUnlessTheSourceWins(TestEngine origin, TestEngine target)
      throws IOException {
    between(origin, target);
    from.items(30, true);
    copy();
    to.sql("UPDATE items SET note = 'typed' WHERE id = 12");
    from.sql("UPDATE items SET note = 'new' WHERE id IN (1, 13)");
    assertThat(map().plan())
        .map(PlanRow::action)
        .containsOnlyOnce(PlanRow.Action.FAILED, PlanRow.Action.UPDATE);
    assertThat(incomplete())
        .contains("items (id above 10 up to 20) is not synced, because someone has changed it");
    assertThat(to.rows("SELECT note FROM items WHERE id IN (1, 12, 13) ORDER BY id"))
        .containsExactly("new", "typed", "item 13");
    assertThat(map().signOff().reservations()).isNotEmpty().allMatch(each -> each.remedy() == null);
    sink.put("onConflict", "sourceWins");
    copy();
    assertSameRows(ITEMS);
    assertThat(setAside()).anyMatch(line -> line.contains("typed"));
    assertSignedOff();
  }

  @Test
  void signOffHasARemedyForAChangedSourceAndForLostRows() {
    between(SQLITE, SQLITE);
    from.items(30, true);
    copy();
    assertSignedOff();
    from.sql("UPDATE items SET note = 'new' WHERE id = 3", "DELETE FROM items WHERE id = 25");
    assertBlocked("missing", "the source has changed since the last sync");
    assertThat(map().repairMissing().rows()).isEqualTo(2);
    assertSignedOff();
    to.sql("DELETE FROM items WHERE id = 4");
    assertThat(incomplete()).contains("someone has changed it");
    map().repairMissing();
    assertSignedOff();
    to.sql("DROP TABLE items");
    map().repairMissing();
    from.sql("DELETE FROM items WHERE id = 1");
    assertThat(map().complete().rows()).isOne();
    assertSignedOff();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "SQLITE"})
  void noTriggerFiresAndAStoppedSyncResumes(TestEngine engine) {
    between(engine, engine);
    from.items(30, true);
    copy();
    to.sql("CREATE TABLE audit (n int)")
        .sql(
            switch (engine) {
              case POSTGRESQL ->
                  "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO audit VALUES (1); RETURN NEW; END'; CREATE TRIGGER noted AFTER INSERT ON items FOR EACH ROW EXECUTE FUNCTION f()";
              default ->
                  "CREATE TRIGGER noted AFTER INSERT ON items FOR EACH ROW BEGIN INSERT INTO audit VALUES (1); END";
            });
    from.sql("UPDATE items SET note = 'all'");
    loadOnly(1);
    assertBlocked("notCopied", "trigger noted");
    assertThat(map().complete().rows()).isEqualTo(20);
    assertSameRows(ITEMS);
    assertThat(to.count("audit")).isZero();
    assertSignedOff();
    assertThat(to.sql("INSERT INTO items (id) VALUES (99)").count("audit")).isOne();
  }

  @Test
  void aJobThatLoadedFreshCanGoOnWithSyncAndCountersFollow() {
    between(POSTGRESQL, POSTGRESQL);
    from.sql(
        "CREATE TABLE t (id serial PRIMARY KEY, b bytea)",
        "INSERT INTO t (b) VALUES ('a')",
        "CREATE TABLE k (id bytea PRIMARY KEY, n int)",
        "INSERT INTO k VALUES ('\\x00ff', 1)");
    sink.remove("loadMode");
    copy();
    sink.put("loadMode", "sync");
    from.sql("INSERT INTO t (b) VALUES ('b')", "UPDATE k SET n = 2");
    assertThat(map().complete().rows()).isEqualTo(2);
    for (TestDatabase side : List.of(from, to)) {
      side.sql("ALTER TABLE k ADD more int");
    }
    from.sql("UPDATE k SET more = 5");
    assertThat(map().complete().rows()).isOne();
    assertSignedOff();
    assertThat(to.value("INSERT INTO t DEFAULT VALUES RETURNING id")).isEqualTo("3");
  }

  @Test
  void othersRowsAndValuesAreNeverRemoved() {
    between(SQLITE, SQLITE);
    from.items(3, true);
    to.items(1, true).sql("UPDATE items SET id = 77");
    assertThat(refusal()).contains("holds rows that this job did not load");
    sink.put("loadMode", "append");
    copy();
    sink.put("loadMode", "sync");
    assertThat(refusal()).contains("held other rows");
    assertThat(to.count("items")).isEqualTo(4);
    to = database(SQLITE);
    copy();
    to.sql("ALTER TABLE items ADD remark text", "UPDATE items SET remark = 'mine' WHERE id = 2");
    from.sql("UPDATE items SET note = 'new'");
    assertThat(incomplete())
        .contains("row with id = 2 has a value in a column that the source lacks");
    assertThat(to.value("SELECT remark FROM items WHERE id = 2")).isEqualTo("mine");
  }

  @Test
  void aNarrowerFilterDeletesOnlyOnRequest() {
    between(SQLITE, SQLITE);
    from.items(5, true);
    copy();
    source.put("where", "id < 3");
    assertThat(incomplete()).contains("Add --redeliver");
    assertThat(to.count("items")).isEqualTo(5);
    assertThat(redeliver().rows()).isEqualTo(3);
    copy();
    assertSignedOff();
  }

  @Test
  void orphansThatASyncBringsAreReportedUntilTheyAreMended() {
    between(MYSQL, MYSQL);
    from.items(2, true)
        .sql(
            "CREATE TABLE notes (id int PRIMARY KEY, item int, FOREIGN KEY (item) REFERENCES items (id))");
    copy();
    from.sql("SET foreign_key_checks = 0", "INSERT INTO notes VALUES (1, 9)");
    for (int run = 0; run < 2; run++) {
      assertThat(incomplete()).contains("1 rows of the target's notes have no parent");
    }
    from.sql("UPDATE notes SET item = 1");
    copy();
  }

  @Test
  void withinOneEngineEqualRowsAreNotFetched() {
    between(POSTGRESQL, POSTGRESQL);
    from.sql(
        "CREATE TABLE t (id int PRIMARY KEY, s text)",
        "INSERT INTO t SELECT n, repeat('x', CASE n WHEN 14 THEN 5000 ELSE 1 END) FROM generate_series(1, 30) n");
    copy();
    // Fetching the long row would now fail.
    source.put("maxRowBytes", "1KB");
    from.sql("UPDATE t SET s = 'y' WHERE id IN (3, 15)");
    assertThat(map().complete().rows()).isEqualTo(2);
    assertSameRows("SELECT * FROM t ORDER BY id");
  }

  private String certificate() {
    return map()
        .withEngine(
            (engine, map) ->
                Uncheck.get(
                    () -> {
                      StringWriter page = new StringWriter();
                      Report report = Report.to(page, Report.Format.HTML, Set.of());
                      report.add(ReportedJob.of(engine, map));
                      report.end();
                      return page.toString();
                    }));
  }
}
