package dev.drover.mail.imap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Verification;
import dev.drover.engine.proof.Decisions;
import dev.drover.mail.Account;
import dev.drover.mail.Account.Mail;
import dev.drover.mail.Dovecot;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mailboxes that people and backups change, during runs and between them. */
class ChangingMailboxTest extends ImapFixture {
  @RegisterExtension static final Dovecot dovecot = Dovecot.with("");

  private static final Mail FIRST = Mail.of("INBOX", "first");
  private static final Mail LOST = Mail.of("INBOX", "lost");

  @Override
  Dovecot server() {
    return dovecot;
  }

  /** Delivers {@code later} under the UID that {@link #LOST} has while {@code meanwhile} runs. */
  private void restoring(Account restored, Runnable meanwhile, Mail later) {
    String maildir = dovecot.maildir(restored).toString();
    Programs.run(List.of("cp", "-a", maildir, maildir + ".backup"));
    meanwhile.run();
    Programs.run(List.of("mv", maildir, maildir + ".lost"));
    Programs.run(List.of("mv", maildir + ".backup", maildir));
    restored.add(later);
  }

  private TestMap toFiles() {
    return reading(meddled())
        .with("steps", List.of(TestMap.type("FileSink", "directory", folder.resolve("out"))));
  }

  private void assertFiles(Mail... mail) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
      assertThat(files.filter(Files::isRegularFile))
          .map(Files::readString)
          .containsExactlyInAnyOrderElementsOf(Stream.of(mail).map(Mail::text).toList());
    }
  }

  private void before(String command, Runnable change) {
    proxy.onCommand(
        FaultProxy.once(
            command,
            text -> {
              change.run();
              return text;
            }));
  }

  @ParameterizedTest
  @CsvSource({"another size,2021-07-09T18:12:46Z", "same,2024-01-01T00:00:00Z"})
  void aUidThatIsUsedAgainIsAnotherMessage(String subject, String arrived) throws IOException {
    Mail later = Mail.of("INBOX", subject).at(arrived);
    account.add(FIRST);
    restoring(
        account,
        () -> {
          account.add(LOST);
          toFiles().complete();
        },
        later);

    assertThat(toFiles().complete().delivered()).isEqualTo(1);

    assertThat(toFiles().complete().unchanged()).isEqualTo(2);
    assertFiles(FIRST, LOST, later);
    assertThat(toFiles().verify()).isEqualTo(new Verification(3, 0, 0, 0));
  }

  @Test
  void theSameBytesAtAnotherTimeAreNotCopiedAgain() throws IOException {
    account.add(FIRST);
    restoring(
        account,
        () -> {
          account.add(LOST);
          toFiles().complete();
        },
        LOST.at("2024-01-01T00:00:00Z"));

    assertThat(toFiles().complete().unchanged()).isEqualTo(2);
    assertFiles(FIRST, LOST);
  }

  @Test
  void aRepairDoesNotTakeTheNewMessageForTheOld() throws IOException {
    account.add(FIRST);
    restoring(
        account,
        () -> {
          account.add(LOST);
          toFiles().complete();
        },
        Mail.of("INBOX", "later"));
    Files.delete(folder.resolve("out/INBOX/2.eml"));

    assertThat(toFiles().repair().failed()).isEqualTo(1);
    assertFiles(FIRST);
  }

  @Test
  void aMessageThatIsMovedIntoAListedFolderArrives() throws IOException {
    account.add(FIRST.in("Done"), LOST.in("Todo"));
    before("EXAMINE Todo", () -> account.run("Todo", "UID MOVE 1 Done"));

    assertThat(toFiles().complete().delivered()).isEqualTo(2);
    assertFiles(FIRST, LOST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXAMINE Work", "STATUS", "BODY.PEEK[]"})
  void aFolderThatIsRenamedDuringTheRunArrivesOnce(String moment) throws IOException {
    account.add(FIRST.in("Work"));
    before(moment, () -> account.run("INBOX", "RENAME Work Jobs"));
    TestMap map = toFiles();

    if (map.run().status() != RunSummary.Status.COMPLETE) {
      map.complete();
    }

    assertFiles(FIRST);
  }

  @Test
  void aFolderThatIsRenamedBetweenRunsIsNotCopiedAgain() throws IOException {
    account.add(FIRST.in("Work"), FIRST.in("Work"), FIRST.in("Kept"));
    toFiles().complete();
    account.run("INBOX", "RENAME Work Jobs");
    account.add(LOST.in("Jobs"));

    RunSummary run = toFiles().complete();

    assertThat(List.of(run.delivered(), run.unchanged(), run.goneFromSource()))
        .containsExactly(1L, 3L, 0L);
    assertFiles(FIRST, FIRST, FIRST, LOST);
  }

  @Test
  void aRetryAfterARenameSaysToRun() {
    account.add(FIRST.in("Work"));
    proxy.onResponse(response -> response.contains("About first") ? "" : response);
    TestMap map = toFiles();
    assertThat(map.run().failed()).isEqualTo(1);
    account.run("INBOX", "RENAME Work Jobs");

    assertThat(map.run(RunOptions.of(RunOptions.Mode.RETRY)).failed()).isEqualTo(1);
    assertThat(errors(map)).singleElement().asString().contains("use run");
  }

  @Test
  void anEmptyFolderIsKeptInFiles() {
    account.run("INBOX", "CREATE Empty");

    toFiles().complete();

    assertThat(folder.resolve("out/Empty")).isEmptyDirectory();
  }

  @Test
  void signOffTellsANewFolderFromAnEmptiedOne() {
    account.add(FIRST, LOST.in("Work/Été"));
    TestMap map = toFiles();
    map.complete();
    account.delete("Work/Été", 1);
    assertThat(map.signOff().reservations()).isEmpty();

    account.run("INBOX", "CREATE Later");
    assertThat(map.signOff().reservations())
        .singleElement()
        .satisfies(each -> assertThat(each.message()).contains("Empty", "Later"));
    map.complete();
    assertThat(map.signOff().reservations()).isEmpty();
  }

  @Test
  void mailThatTheUserHasFiledIsFoundAndNeverRemoved() {
    Account source = dovecot.newAccount();
    source.add(FIRST);
    TestMap map = copying(source);
    String run = map.complete().runId();
    account.run("INBOX", "CREATE Filed", "UID MOVE 1 Filed");

    assertThat(map.verify()).isEqualTo(new Verification(1, 0, 0, 0));
    assertThat(map.rollback(run).refused()).isEqualTo(1);
    source.run("INBOX", "UID STORE 1 +FLAGS (\\Seen)");
    map.complete();
    map.repair();

    assertThat(account.mail()).containsExactly(FIRST.in("Filed").withFlags("\\Seen"));
  }

  @Test
  void neitherATwinNorTheTrashStandsInForADeletedCopy() {
    Account source = dovecot.newAccount();
    source.add(FIRST, FIRST.in("Work"), LOST);
    TestMap map = copying(source);
    map.complete();
    account.delete("INBOX", 1);
    account.run("INBOX", "CREATE Trash", "UID MOVE 2 Trash");

    assertThat(map.verify()).isEqualTo(new Verification(1, 0, 2, 0));
  }

  @Test
  void otherMailAtADeliverysUidIsNeitherFlaggedNorRemoved() {
    Account source = dovecot.newAccount();
    source.add(LOST);
    account.add(FIRST);
    TestMap map = copying(source);
    Mail unrelated = Mail.of("INBOX", "unrelated").at("2024-01-01T00:00:00Z");
    restoring(account, map::complete, unrelated);
    source.run("INBOX", "UID STORE 1 +FLAGS (\\Seen)");

    assertThat(map.run().failed()).isEqualTo(1);
    map.repair();

    assertThat(account.mail()).containsExactly(FIRST, unrelated, LOST.withFlags("\\Seen"));
  }

  @Test
  void aHandSettlementLicensesNoRemoval() {
    Account source = dovecot.newAccount();
    Mail sent =
        source
            .add(FIRST.withText("Message-ID: <1@example.org>\r\nSubject: as sent\r\n\r\nText\r\n"))
            .get(0);
    Mail rewritten = sent.withText(sent.text().replace("as sent", "altered"));
    proxy.onCommand(
        FaultProxy.once(
            "APPEND",
            command -> {
              account.add(LOST, rewritten);
              return FaultProxy.HANG_UP;
            }));
    TestMap map = copying(source);
    RunSummary run = map.run();
    String key = map.report().get(0).key();
    map.withEngine(
        (engine, loaded) -> Decisions.settle(engine, loaded, key, Decisions.Found.DELIVERED));

    assertThat(map.rollback(run.runId()).kept()).isEqualTo(1);
    assertThat(map.verify()).isEqualTo(new Verification(0, 1, 0, 0));
    map.repair();

    assertThat(account.mail()).containsExactly(LOST, rewritten, sent);
  }

  @Test
  void anAdoptedMessageIsNotReplaced() throws IOException {
    account.add(FIRST);
    Path file =
        Files.writeString(
            Files.createDirectories(folder.resolve("in/INBOX")).resolve("a.eml"), FIRST.text());
    TestMap map =
        copying(account)
            .with("source", TestMap.type("FileSource", "directory", folder.resolve("in")))
            .with("connections", Map.of("to", meddled()));
    map.complete();
    Files.writeString(file, LOST.text());

    RunSummary run = map.run();
    assertThat(run.failed()).as("%s %s", run, account.mail()).isEqualTo(1);

    assertThat(errors(map)).singleElement().asString().contains("--take-over");
    assertThat(account.mail()).containsExactly(FIRST);
  }

  @Test
  void aCopyThatIsMovedKeepsTheUsersFlags() {
    Account source = dovecot.newAccount();
    source.add(FIRST.in("Work"));
    copying(source).complete();
    account.run("Work", "UID STORE 1 +FLAGS (\\Flagged)");

    copying(source, "folder", "Moved").run(RunOptions.of(RunOptions.Mode.RUN).withRedeliver(true));

    assertThat(account.mail()).containsExactly(FIRST.in("Moved").withFlags("\\Flagged"));
  }

  @Test
  void aNewChangeTimeDoesNotAskForACopyThatTheUserDeleted() throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectories(folder.resolve("in/cur")).resolve("1:2,"), FIRST.text());
    TestMap map =
        copying(account)
            .with("source", TestMap.type("MaildirSource", "path", folder.resolve("in")))
            .with("connections", Map.of("to", meddled()));
    map.complete();
    Files.writeString(file.resolveSibling("2:2,"), LOST.text());
    map.complete();
    account.delete("INBOX", 1);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));

    assertThat(map.complete().unchanged()).isEqualTo(2);
    assertThat(map.verify()).isEqualTo(new Verification(1, 0, 1, 0));
  }

  @Test
  void aWholeMailboxIsNotCopiedIntoItself() {
    TestMap map =
        copying(account, "folder", "Copy/${folder}")
            .with("connections", Map.of("from", account.connection(), "to", account.connection()));

    assertThatThrownBy(map::load).hasMessageContaining("own mailbox");
  }
}
