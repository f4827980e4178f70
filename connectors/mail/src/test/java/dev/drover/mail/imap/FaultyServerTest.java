package dev.drover.mail.imap;

import static dev.drover.mail.imap.FaultProxy.HANG_UP;
import static dev.drover.mail.imap.FaultProxy.once;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Document;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.mail.Account.Mail;
import dev.drover.mail.Dovecot;
import dev.drover.testkit.TestMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading from servers that bend the standard, or fail. */
class FaultyServerTest extends ImapFixture {
  @RegisterExtension
  static final Dovecot dovecot =
      Dovecot.with(
          "namespace inbox {\n mailbox \"[Gmail]/All Mail\" {\n special_use = \\All\n }\n mailbox \"[Gmail]/Trash\" {\n special_use = \\Trash\n }\n}");

  private static final List<Mail> MIXED =
      List.of(Mail.ofSize(500), Mail.ofSize(3000), Mail.ofSize(8192), Mail.ofSize(30_000));

  @Override
  Dovecot server() {
    return dovecot;
  }

  private TestMap inWindows() {
    return reading(meddled("extendedProperties", Map.of("mail.imap.fetchsize", "4096")));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 29, 4097, 9000, 100_000})
  void aWrongSizeCostsNoByte(int declared) {
    account.add(MIXED);
    proxy.onResponse(
        response -> response.replaceAll("RFC822.SIZE \\d+", "RFC822.SIZE " + declared));

    inWindows().complete();

    assertCaptured(MIXED);
  }

  @Test
  void aServerMayIgnoreTheRangeOrNotSayWhereItStarts() {
    account.add(MIXED);
    proxy.onCommand(
        command ->
            command.startsWith("UID FETCH 4", command.indexOf(' ') + 1)
                ? command.replaceAll("<\\d+\\.\\d+>", "")
                : command);
    proxy.onResponse(response -> response.replaceFirst("BODY\\[]<\\d+>", "BODY[]"));

    inWindows().complete();

    assertCaptured(MIXED);
  }

  @Test
  void windowsMayComeInAnyOrderWithTheUidLast() {
    account.add(MIXED);
    List<String> held = new ArrayList<>();
    proxy.onResponse(
        response -> {
          String moved =
              response.replaceFirst(
                  "(?s)^(\\* \\d+ FETCH \\()(UID \\d+) (BODY.*)\\)\r\n$",
                  "$1$3 $2)\r\n* 1 FETCH (UID 1 FLAGS (\\\\Seen))\r\n");
          if (response.contains("BODY[]") || !held.isEmpty()) {
            held.add(response.startsWith("*") ? 0 : held.size(), moved);
            if (held.size() < 2 * 12) {
              return "";
            }
            moved = String.join("", held);
            held.clear();
          }
          return moved;
        });

    inWindows().complete();

    assertThat(proxy.heard("BODY")).hasSize(12);
    assertCaptured(MIXED);
  }

  @Test
  void aServerThatCutsWindowsShortFailsTheMessage() {
    account.add(MIXED);
    proxy.onCommand(command -> command.replace(".4096>", ".1000>"));
    TestMap map = inWindows();

    assertThat(map.run().failed()).isEqualTo(2);

    assertCaptured(MIXED.subList(0, 2));
    assertThat(errors(map)).isNotEmpty().allMatch(error -> error.contains("partialfetch"));
    reading(
            meddled(
                "extendedProperties",
                Map.of("mail.imap.fetchsize", "4096", "mail.imap.partialfetch", "false")))
        .complete();
    assertCaptured(MIXED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "* 2 FETCH (UID 2 BODY[] NIL)\r\n",
        "* 2 FETCH (UID 2 BODY[] \"\")\r\n",
        "* 2 FETCH (UID 2 BODY[] {0}\r\n)\r\n"
      })
  void aMessageThatComesWithNoDataIsAFailure(String answer) {
    List<Mail> mail = account.add(many(3));
    proxy.onResponse(response -> response.contains("note 1") ? answer : response);
    TestMap map = inWindows();

    assertThat(map.run().failed()).isEqualTo(1);

    assertCaptured(List.of(mail.get(0), mail.get(2)));
    assertThat(errors(map)).singleElement().asString().contains("UID 2 of \"INBOX\"");
  }

  @Test
  void aWindowThatNeverComesFailsTheMessage() {
    account.add(MIXED);
    proxy.onResponse(response -> response.contains("BODY[]<12288>") ? "" : response);

    assertThat(inWindows().run().failed()).isEqualTo(1);

    assertCaptured(MIXED.subList(0, 3));
  }

  @Test
  void exchangesFailureNoticeIsNotTheMessage() {
    String subject =
        "Subject: Retrieval using the IMAP4 protocol failed for the following message: 2\r\n";
    List<Mail> mail =
        account.add(
            Mail.of("INBOX", "").withText("Subject: What is this?\r\n\r\n" + subject),
            Mail.of("INBOX", "")
                .withText(
                    "From: Microsoft Exchange Server\r\n"
                        + subject
                        + "\r\nIt could not be retrieved.\r\n"));
    TestMap map = inWindows();

    assertThat(map.run().failed()).isEqualTo(1);
    assertCaptured(mail.subList(0, 1));
    assertThat(errors(map)).singleElement().asString().contains("INBOX UID 2");

    reading(meddled(), "keepFailureNotices", true).complete();
    assertCaptured(mail);
  }

  @Test
  void messagesDeletedDuringTheRunHaveVanished() {
    account.add(MIXED);
    proxy.onCommand(
        once(
            "BODY",
            command -> {
              account.delete("INBOX", 2);
              account.delete("INBOX", 4);
              return command;
            }));

    assertThat(inWindows().complete().vanished()).isEqualTo(2);

    assertCaptured(List.of(MIXED.get(0), MIXED.get(2)));
  }

  @Test
  void aMessageDeletedHalfwayIsNotCutShort() {
    account.add(Mail.ofSize(200_000));
    proxy.onCommand(
        once(
            "<122880.",
            command -> {
              account.delete("INBOX", 1);
              return command;
            }));

    assertThat(inWindows().complete().vanished()).isEqualTo(1);

    assertCaptured(List.of());
  }

  @Test
  void aFolderRenumberedDuringTheRunGivesNoWrongMessage() {
    account.add(MIXED);
    AtomicInteger opened = new AtomicInteger();
    proxy.onResponse(
        response ->
            response.contains("[UIDVALIDITY") && opened.incrementAndGet() > 1
                ? "* OK [UIDVALIDITY 5] Anew\r\n"
                : response);
    TestMap map = inWindows();

    // The four messages, and the folder when it is looked at again.
    assertThat(map.run().failed()).isEqualTo(5);

    assertThat(errors(map)).isNotEmpty().allMatch(error -> error.contains("renumbered"));
    assertCaptured(List.of());
  }

  @Test
  void aListingThatFallsShortOfTheCountIsAFailure() {
    account.add(many(3));
    proxy.onResponse(response -> response.startsWith("* 3 FETCH") ? "" : response);
    TestMap map = inWindows();

    RunSummary run = map.run();

    assertThat(List.of(run.delivered(), run.failed())).containsExactly(2L, 1L);
    assertThat(errors(map))
        .singleElement()
        .asString()
        .contains("counts 1 more in the folder \"INBOX\"");
    proxy.onResponse(UnaryOperator.identity());
    assertThat(map.complete().delivered()).isEqualTo(1);
    assertThat(map.warnings()).isEmpty();
  }

  @Test
  void aFolderThatWillNotOpenFailsAlone() {
    List<Mail> mail =
        account.add(Mail.of("INBOX", "one"), Mail.of("Locked", "two"), Mail.of("Open", "three"));
    proxy.onCommand(command -> command.replace("EXAMINE Locked", "EXAMINE Elsewhere"));
    TestMap map = inWindows();

    assertThat(map.run().failed()).isEqualTo(1);

    assertCaptured(List.of(mail.get(0), mail.get(2)));
    assertThat(errors(map)).singleElement().asString().contains("\"Locked\" cannot be opened");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "* OK [CAPABILITY",
        "Logged in",
        "* LIST",
        "* 3 FETCH (UID 3 FLAGS",
        "Subject: 3000",
        "BODY[]<8192> {4096"
      })
  void aDroppedConnectionIsMadeGood(String where) {
    account.add(MIXED);
    proxy.onResponse(
        once(where, response -> response.substring(0, response.length() / 2) + HANG_UP));

    assertThat(inWindows().complete().listed()).isEqualTo(4);

    assertCaptured(MIXED);
    assertThat(proxy.heard("LOGIN").size()).isGreaterThan(where.startsWith("* OK") ? 1 : 2);
  }

  @Test
  void aStalledServerIsGivenUp() {
    proxy.onCommand(command -> command.contains("LIST") ? "" : command);
    TestMap map =
        reading(meddled("extendedProperties", Map.of("mail.imap.timeout", "300")))
            .with("retry", Map.of("attempts", 2, "delay", "5ms"));

    assertThat(failure(map)).contains("has stopped answering");
  }

  @Test
  void throttlingIsWaitedOutForAsLongAsTheServerAsks() {
    account.add(MIXED);
    proxy.onResponse(
        once(
            "BODY[]",
            response ->
                "* BYE Request is throttled. Suggested Backoff Time: 700 milliseconds\r\n"
                    + HANG_UP));

    assertThat(
            inWindows().with("retry", Map.of("attempts", 1, "delay", "5ms")).complete().seconds())
        .isGreaterThanOrEqualTo(0.7);

    assertCaptured(MIXED);
  }

  @Test
  void gmailsMessagesAreFetchedOnceWithTheirLabels() {
    Mail labelled = Mail.of("[Gmail]/All Mail", "labelled");
    List<Mail> once =
        account.add(
            labelled,
            Mail.of("[Gmail]/All Mail", "archived"),
            Mail.of("[Gmail]/Trash", "binned", "\\Seen"));
    account.add(labelled.in("INBOX"), labelled.in("Été"));
    proxy.onCommand(command -> command.replace(" X-GM-MSGID X-GM-LABELS", ""));
    proxy.onResponse(
        response ->
            response
                .replace("IMAP4rev1", "IMAP4rev1 X-GM-EXT-1")
                .replace("UID 1 FLAGS (\\Seen", "X-GM-MSGID 33 X-GM-LABELS () UID 1  FLAGS (\\Seen")
                .replace(
                    "UID 1 FLAGS",
                    "X-GM-MSGID 11 X-GM-LABELS (\"\\\\Sent\" \\Inbox &AMk-t&AOk- \"A (b)/c\" \\Important) UID 1 FLAGS")
                .replace("UID 2 FLAGS", "X-GM-MSGID 22 X-GM-LABELS () UID 2 FLAGS"));

    reading(meddled()).complete();

    assertCaptured(once);
    assertThat(captured.documents())
        .map(Document::folder)
        .containsExactly(List.of("INBOX"), List.of("Archive"), List.of("Trash"));
    Document first = captured.documents().get(0);
    assertThat(first.properties())
        .containsEntry("labels", List.of("A (b)/c", "Important", "Inbox", "Sent", "Été"));
    assertThat(first.otherFolders())
        .containsExactly(List.of("Sent"), List.of("A (b)", "c"), List.of("Été"));
    assertThat(failure(reading(meddled(), "folders", List.of("INBOX")))).contains("by its labels");
  }

  @Test
  void aListingThatIsCutShortWithoutUidNextIsAFailure() {
    account.add(many(3));
    proxy.onResponse(
        response ->
            response.contains("[UIDNEXT") || response.startsWith("* 3 FETCH (UID 3 FLAGS")
                ? ""
                : response);

    assertThat(inWindows().run().failed()).isEqualTo(1);
  }

  @Test
  void aFolderThatStaysUnavailableFailsAlone() {
    List<Mail> mail = account.add(Mail.of("Locked", "one"), Mail.of("Open", "two"));
    proxy.onCommand(command -> command.replace("EXAMINE Locked", "EXAMINE Elsewhere"));
    proxy.onResponse(
        response -> response.replaceFirst(" NO .*Elsewhere", " NO [UNAVAILABLE] Later"));

    assertThat(inWindows().run().failed()).isEqualTo(1);

    assertCaptured(mail.subList(1, 2));
  }
}
