package dev.drover.engine;

import static dev.drover.engine.RealFiles.write;
import static dev.drover.engine.RealFiles.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.engine.app.JobService;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.correct.Rollback;
import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.ledger.Decision;
import dev.drover.engine.ledger.ItemRecord;
import dev.drover.engine.report.Report;
import dev.drover.engine.report.ReportLine;
import dev.drover.engine.report.ReportedJob;
import dev.drover.engine.signoff.SignOff;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verdicts and corrections on real files, with either ledger. */
class SignOffTest {
  @TempDir Path folder;
  private String ledger;

  private Path share() {
    return folder.resolve("share");
  }

  private Path out() {
    return folder.resolve("out");
  }

  private Map<String, Object> sink() {
    return TestMap.type("FileSink", "directory", out());
  }

  @SafeVarargs
  private TestMap map(Map<String, Object>... steps) {
    return TestMap.of(
            folder,
            TestMap.type("FileSource", "directory", share()),
            steps.length == 0 ? List.of(sink()) : Arrays.asList(steps))
        .ledger(ledger);
  }

  private static Map<String, Object> filter(String keep) {
    return TestMap.type("Filter", "keep", keep);
  }

  private void papers() throws IOException {
    for (String name : List.of("hr/a.txt", "hr/b.txt", "legal/c.txt")) {
      write(share().resolve(name), name);
    }
  }

  /** Such as {@code missing 1 REPAIR_MISSING}. */
  private static List<String> reservations(TestMap map) {
    return map.signOff().reservations().stream()
        .map(
            each ->
                each.kind()
                    + " "
                    + each.count()
                    + (each.remedy() == null ? "" : " " + each.remedy()))
        .toList();
  }

  private static List<String> notes(TestMap map) {
    SignOff verdict = map.signOff();
    assertThat(verdict.reservations()).isEmpty();
    return verdict.notes().stream().map(each -> each.kind() + " " + each.count()).toList();
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void everyFindingIsCountedListedAndAcceptedOnce(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    papers();
    assertThat(reservations(map())).containsExactly("notDelivered 3 RUN");
    map().complete();
    write(out().resolve("hr/a.txt"), "edited");
    Files.delete(out().resolve("hr/b.txt"));
    Files.delete(share().resolve("hr/b.txt"));
    write(out().resolve("theirs.txt"), "mine");
    assertThat(reservations(map())).containsExactly("missing 1", "different 1");
    assertThat(map().accept("different", "legal/c.txt")).isZero();
    assertThat(map().accept("different", null)).isEqualTo(1);
    assertThat(map().accept("missing", "hr/b.txt")).isEqualTo(1);
    assertThat(notes(map())).containsExactly("goneFromSource 1", "stray 1", "accepted 2");
    assertThat(ReportTest.report(map(), Report.Format.HTML))
        .contains(
            "Complete and verified, with 2 accepted exceptions",
            "It is a test.",
            System.getProperty("user.name"),
            "theirs.txt");
    write(out().resolve("hr/a.txt"), "edited again");
    assertThat(reservations(map())).containsExactly("different 1");
    write(out().resolve("hr/a.txt"), "hr/a.txt");
    assertThat(notes(map())).contains("accepted 1");
    write(out().resolve("hr/a.txt"), "edited");
    assertThat(reservations(map())).as("the same damage, later").containsExactly("different 1");
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void aWrongMapIsPlannedMovedAndWithdrawn(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    papers();
    map().complete();
    TestMap mended =
        map(
            filter("name != 'a.txt'"),
            TestMap.type("FileSink", "directory", out(), "path", "${name}"));
    assertThat(reservations(mended)).containsExactly("olderRules 3 REDELIVER");
    assertThat(mended.plan())
        .map(row -> row.key() + " " + row.action())
        .containsExactlyInAnyOrder("hr/a.txt WITHDRAW", "hr/b.txt MOVE", "legal/c.txt MOVE");
    mended.redeliver();
    assertThat(reservations(mended)).containsExactly("leftOut 1 WITHDRAW");
    assertThat(mended.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(1, 0, 0));
    assertThat(notes(mended)).isEmpty();
    assertThat(out().toFile().list()).containsOnly("b.txt", "c.txt");
    assertThat(mended.report())
        .filteredOn(line -> line.key().equals("hr/a.txt"))
        .map(ReportLine::filteredBy)
        .containsExactly("Filter");
    assertThat(
            mended
                .withdraw(each -> each.byKey("hr/b.txt", Decision.now("Erasure", null)))
                .withdrawn())
        .isEqualTo(1);
    assertThat(mended.redeliver().filtered()).isEqualTo(2);
    assertThat(notes(mended)).containsExactly("withdrawn 1");
  }

  @Test
  void tuningAndSpeltOutDefaultsAreNoRules() throws IOException {
    papers();
    map().complete();
    assertThat(
            notes(
                map(TestMap.type("FileSink", "path", "${folder}/${name}", "directory", out()))
                    .with("threads", 3)
                    .with("batchSize", 1)))
        .isEmpty();
  }

  @Test
  void whatAnExpressionReadsFromOutsideIsARule() throws IOException {
    papers();
    write(folder.resolve("top"), "one");
    TestMap map =
        map(TestMap.type(
                "FileSink",
                "directory",
                out(),
                "path",
                "${file('" + folder.resolve("top") + "')}/${env.PART}/${name}"))
            .env("PART", "x");
    map.complete();
    assertThat(notes(map)).isEmpty();
    assertThat(reservations(map.env("PART", "y"))).containsExactly("olderRules 3 REDELIVER");
    write(folder.resolve("top"), "two");
    assertThat(reservations(map)).containsExactly("olderRules 3 REDELIVER");
  }

  @Test
  void aSinkAddedWithNewRulesDoesNotStampTheOldOne() throws IOException {
    papers();
    map().complete();
    Map<String, Object> second = TestMap.type("FileSink", "directory", folder.resolve("second"));
    TestMap both = map(TestMap.type("FileSink", "directory", out(), "path", "${name}"), second);
    both.complete();
    assertThat(reservations(both)).containsExactly("olderRules 3 REDELIVER");
  }

  @Test
  void aSinkAddedAloneNeedsNoRedelivery() throws IOException {
    papers();
    map().complete();
    TestMap both = map(TestMap.type("FileSink", "directory", folder.resolve("second")), sink());
    assertThat(reservations(both)).containsExactly("notDelivered 3 RUN");
    both.complete();
    assertThat(notes(both)).isEmpty();
  }

  @Test
  void aPartThatItsItemHasLostIsALastCopy() throws IOException {
    zip(share().resolve("box.zip"), "one.txt", "two.txt");
    TestMap map = map(TestMap.type("Unzip"), sink());
    map.complete();
    zip(share().resolve("box.zip"), "one.txt");
    map.complete();
    assertThat(notes(map)).containsExactly("goneFromSource 1");
    assertThat(map.plan()).map(PlanRow::action).containsOnlyOnce(PlanRow.Action.GONE_FROM_SOURCE);
    assertThat(map.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(0, 0, 1));
    assertThat(map.withdraw(Withdrawal::gone)).isEqualTo(new Withdrawal.Result(1, 0, 0));
    assertThat(notes(map)).isEmpty();
  }

  @Test
  void aPartThatTheRulesDropIsLeftOutUnlessItsItemHasChangedUnseen() throws IOException {
    zip(share().resolve("box.zip"), "one.txt", "two.txt");
    Map<String, Object> unzip = TestMap.type("Unzip", "keepArchive", false);
    map(unzip, sink()).complete();
    TestMap narrower = map(unzip, filter("name != 'two.txt'"), sink());
    assertThat(narrower.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(1, 0, 0));
    zip(share().resolve("box.zip"), "three.txt");
    TestMap closed = map(filter("false"), unzip, sink());
    closed.complete();
    assertThat(reservations(closed)).containsExactly("leftOut 1");
    assertThat(closed.withdraw(Withdrawal::leftOut).withdrawn()).isZero();
  }

  @Test
  void rulesThatComeBackDeliverWhatWasWithdrawnWithoutARun() throws IOException {
    papers();
    map().complete();
    map(filter("name != 'a.txt'"), sink()).withdraw(Withdrawal::leftOut);
    assertThat(reservations(map())).containsExactly("notDelivered 1 RUN");
    map().complete();
    assertThat(out().resolve("hr/a.txt")).hasContent("hr/a.txt");
  }

  @Test
  void anEmptyMountPointProvesNothingGone() throws IOException {
    papers();
    map().complete();
    FileUtils.cleanDirectory(share().toFile());
    assertThat(reservations(map())).containsExactly("emptySource 1");
    assertThatThrownBy(() -> map().withdraw(Withdrawal::gone))
        .hasMessageContaining("lists nothing");
    assertThat(map().withdraw(Withdrawal::leftOut).withdrawn()).isZero();
  }

  @Test
  void anAdoptedCopyIsWithdrawnOnlyOnceItIsHandedOver() throws IOException {
    papers();
    write(out().resolve("hr/a.txt"), "hr/a.txt");
    map().complete();
    TestMap narrower = map(filter("name != 'a.txt'"), sink());
    narrower.redeliver();
    assertThat(reservations(narrower)).containsExactly("leftOut 1");
    assertThat(narrower.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(0, 0, 1));
    assertThat(out().resolve("hr/a.txt")).exists();
    narrower.takeOver().complete();
    assertThat(narrower.withdraw(Withdrawal::leftOut)).isEqualTo(new Withdrawal.Result(1, 0, 0));
  }

  @Test
  void aRollbackSaysWhatALaterRunHasChanged() throws IOException {
    papers();
    String first = map().complete().runId();
    write(share().resolve("hr/a.txt"), "changed since");
    map().complete();
    assertThat(map().rollback(first)).isEqualTo(new Rollback.Result(first, 0, 2, 0, 1));
    assertThat(map().rollback(null).removed()).isEqualTo(1);
    assertThat(out()).isEmptyDirectory();
    assertThat(reservations(map())).containsExactly("notDelivered 3 RUN");
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void aRollbackLeavesLastCopiesUnlessItIsToldOtherwise(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    papers();
    zip(share().resolve("box.zip"), "one.txt", "two.txt");
    TestMap map = map(TestMap.type("Unzip", "keepArchive", false), sink());
    String run = map.complete().runId();
    Files.delete(share().resolve("hr/a.txt"));
    write(share().resolve("hr/b.txt"), "a newer version");
    zip(share().resolve("box.zip"), "one.txt");

    assertThat(map.rollback(run)).isEqualTo(new Rollback.Result(run, 0, 2, 0, 3));
    assertThat(out().resolve("hr/a.txt")).hasContent("hr/a.txt");
    assertThat(out().resolve("box/two.txt")).hasContent("two.txt");

    FileUtils.deleteDirectory(share().toFile());
    assertThatThrownBy(() -> map.rollback(run)).hasMessageContaining("add --last-copies");
    Files.createDirectory(share());
    assertThat(map.rollback(run).removed()).as("from an empty mount point").isZero();
    map.withJob(job -> job.rollback(run, true, true, line -> {}));
    assertThat(out()).isEmptyDirectory();
  }

  @Test
  void aRollbackLeavesTheCopyOfAnItemThatIsListedWithoutItsContent() throws IOException {
    papers();
    String run = map().complete().runId();
    Files.delete(share().resolve("hr/a.txt"));
    Files.createSymbolicLink(share().resolve("hr/a.txt"), Path.of("nowhere"));
    write(share().resolve("hr/b.txt"), "");

    assertThat(map().rollback(run)).isEqualTo(new Rollback.Result(run, 0, 1, 0, 2));
    assertThat(out().resolve("hr/a.txt")).hasContent("hr/a.txt");
    assertThat(out().resolve("hr/b.txt")).hasContent("hr/b.txt");
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void aNewEmptyFolderIsNotDeliveredAndAnEmptiedOneIs(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    papers();
    Files.createDirectories(share().resolve("old/below"));
    Files.createDirectories(share().resolve("kept"));
    map().complete();
    Files.delete(share().resolve("legal/c.txt"));
    Files.delete(share().resolve("old/below"));
    assertThat(notes(map())).containsExactly("goneFromSource 1");

    Files.createDirectories(share().resolve("hr/2024"));
    assertThat(reservations(map())).containsExactly("notDelivered 1 RUN");
    assertThat(ReportTest.report(map(), Report.Format.HTML)).contains("hr/2024");
    map().complete();
    assertThat(out().resolve("hr/2024")).isEmptyDirectory();
    assertThat(notes(map())).containsExactly("goneFromSource 1");
  }

  @Test
  void anAcceptedFailureLapsesWhenItsItemChanges() throws IOException {
    papers();
    TestMap map =
        map(
            TestMap.type(
                "FileSink", "directory", out(), "path", "${name == 'a.txt' ? prop.none : name}"));
    map.run();
    assertThat(reservations(map)).containsExactly("failed 1");
    map.accept("failed", null);
    map.run();
    assertThat(notes(map)).containsExactly("accepted 1");
    write(share().resolve("hr/a.txt"), "changed since");
    map.run();
    assertThat(reservations(map)).containsExactly("failed 1");
  }

  @Test
  void missingEvidenceCannotBeAccepted() throws IOException {
    papers();
    map().complete();
    assertThat(map().withJob(JobService::verdict).reservations())
        .map(SignOff.Reservation::kind)
        .containsExactly("unverified");
    assertThatThrownBy(() -> map().accept("unverified", null)).isInstanceOf(UsageException.class);
  }

  @ParameterizedTest
  @EnumSource(LedgerKind.class)
  void namesAreFoundWhateverTheirCaseAndAccents(LedgerKind kind) throws IOException {
    ledger = kind.newLedger();
    write(share().resolve("Résumé Élodie.txt"), "x");
    write(share().resolve("Договор.txt"), "y");
    map().complete();
    for (String text : List.of("elodie", "договор")) {
      List<ItemRecord> found =
          map().withEngine((engine, map) -> ReportTest.found(ReportedJob.of(engine, map), text));
      assertThat(found).hasSize(1);
    }
  }
}
