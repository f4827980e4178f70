package dev.drover.mail.imap;

import static dev.drover.testkit.TestMap.type;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.drover.api.Digest;
import dev.drover.engine.ledger.Verification;
import dev.drover.mail.Account;
import dev.drover.mail.Account.Mail;
import dev.drover.mail.Dovecot;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second server, which divides folders with dots and needs nothing installed. */
class GreenMailTest {
  private static final List<Mail> MAIL =
      List.of(
          Mail.of("INBOX", "one", "\\Seen"),
          Mail.of("Work.Été", "two", "\\Flagged"),
          Mail.of("INBOX", "")
              .withText("Subject: long\r\n\r\n" + "A line of a long message.\r\n".repeat(500)));

  private final GreenMail server =
      new GreenMail(new ServerSetup(0, Dovecot.HOST, ServerSetup.PROTOCOL_IMAP).dynamicPort());

  @TempDir Path folder;

  @BeforeEach
  void start() {
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  private Account account(String user) {
    server.setUser(user, Dovecot.PASSWORD);
    return new Account(user, server.getImap().getPort());
  }

  @Test
  void extractsAMailboxToFilesInWindows() throws IOException {
    Account ada = account("ada");
    ada.add(MAIL);
    TestMap map =
        TestMap.of(
                folder,
                type("MailSource", "connection", "mail"),
                List.of(type("FileSink", "directory", folder.resolve("out"))))
            .with(
                "connections",
                Map.of(
                    "mail",
                    ada.connection("extendedProperties", Map.of("mail.imap.fetchsize", "4096"))));

    map.complete();

    assertThat(Digest.of(folder.resolve("out/Work/Été/1.eml"))).isEqualTo(MAIL.get(1).digest());
    assertThat(Digest.of(folder.resolve("out/INBOX/2.eml"))).isEqualTo(MAIL.get(2).digest());
    assertThat(map.complete().unchanged()).isEqualTo(3);
    assertThat(ada.mail()).containsExactlyInAnyOrderElementsOf(MAIL);
  }

  @Test
  void copiesAMailboxToAnother() {
    Account ada = account("ada");
    Account bob = account("bob");
    ada.add(MAIL);
    TestMap map =
        TestMap.of(
                folder,
                type("MailSource", "connection", "from"),
                List.of(type("MailSink", "connection", "to")))
            .with("connections", Map.of("from", ada.connection(), "to", bob.connection()));

    map.complete();

    assertThat(bob.mail()).containsExactlyInAnyOrderElementsOf(MAIL);
    assertThat(map.verify()).isEqualTo(new Verification(3, 0, 0, 0));
  }
}
