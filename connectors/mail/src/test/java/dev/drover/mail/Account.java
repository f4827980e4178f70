package dev.drover.mail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.drover.api.Digest;
import dev.drover.testkit.TestMap;
import jakarta.mail.Flags;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.eclipse.angus.mail.iap.Literal;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.eclipse.angus.mail.imap.IMAPMessage;

/** A mailbox as a mail program sees it: through Jakarta Mail's own client, not Drover's. */
public record Account(String user, int port) {
  public static final Instant ARRIVED = Instant.parse("2021-07-09T18:12:46Z");

  private static final Session SESSION;

  static {
    Properties properties = new Properties();
    properties.put("mail.imap.partialfetch", "false");
    properties.put("mail.imap.peek", "true");
    SESSION = Session.getInstance(properties);
  }

  /** A message, with a character for each byte. */
  public record Mail(String folder, String text, Set<String> flags, Instant received) {
    public static Mail of(String folder, String subject, String... flags) {
      return new Mail(
          folder,
          "Subject: " + subject + "\r\n\r\nAbout " + subject + ".\r\n",
          Set.of(flags),
          ARRIVED);
    }

    /** One of an exact size, in which no two stretches are alike. */
    public static Mail ofSize(int size) {
      StringBuilder text = new StringBuilder("Subject: " + size + " bytes\r\n\r\n");
      while (text.length() < size) {
        text.append(text.length())
            .append(" \u00ff of ")
            .append(size)
            .append(text.length() % 7 == 0 && text.length() < size - 9 ? "\r\n" : " ");
      }
      return of("INBOX", "").withText(text.substring(0, size));
    }

    public Mail withText(String text) {
      return new Mail(folder, text, flags, received);
    }

    public Mail withFlags(String... flags) {
      return new Mail(folder, text, Set.of(flags), received);
    }

    public Mail in(String folder) {
      return new Mail(folder, text, flags, received);
    }

    public Mail at(String time) {
      return new Mail(folder, text, flags, Instant.parse(time));
    }

    public Digest digest() {
      return Digest.of(text.getBytes(ISO_8859_1));
    }
  }

  private interface Work {
    void run(Store store) throws MessagingException, IOException;
  }

  /** A {@code MailBoxProvider} for it, with further names and values. */
  public Map<String, Object> connection(Object... more) {
    Map<String, Object> options =
        TestMap.type(
            "MailBoxProvider",
            "protocol",
            "imap",
            "host",
            Dovecot.HOST,
            "port",
            port,
            "username",
            user,
            "password",
            Dovecot.PASSWORD);
    options.putAll(TestMap.type("MailBoxProvider", more));
    return options;
  }

  public List<Mail> add(Mail... mail) {
    return add(List.of(mail));
  }

  public List<Mail> add(List<Mail> mail) {
    with(
        store -> {
          for (Mail each : mail) {
            IMAPFolder folder = (IMAPFolder) store.getFolder(each.folder());
            if (!folder.exists()) {
              folder.create(Folder.HOLDS_MESSAGES);
            }
            Flags flags = new Flags();
            each.flags().forEach(flags::add);
            folder.doCommand(
                imap ->
                    imap.appenduid(
                        each.folder(), flags, Date.from(each.received()), literal(each.text())));
          }
        });
    return mail;
  }

  private static Literal literal(String text) {
    return new Literal() {
      @Override
      public int size() {
        return text.length();
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
      }
    };
  }

  /** Runs IMAP commands with a folder selected. */
  public void run(String folderName, String... commands) {
    with(
        store -> {
          IMAPFolder folder = (IMAPFolder) store.getFolder(folderName);
          folder.open(Folder.READ_WRITE);
          for (String command : commands) {
            folder.doCommand(
                imap -> {
                  imap.simpleCommand(command, null);
                  return null;
                });
          }
        });
  }

  public void delete(String folder, long uid) {
    run(folder, "UID STORE " + uid + " +FLAGS (\\Deleted)", "UID EXPUNGE " + uid);
  }

  public List<String> folders() {
    List<String> names = new ArrayList<>();
    with(store -> selectable(store).forEach(folder -> names.add(folder.getFullName())));
    return names;
  }

  /** Every message of every folder. */
  public List<Mail> mail() {
    List<Mail> mail = new ArrayList<>();
    with(
        store -> {
          for (Folder folder : selectable(store)) {
            folder.open(Folder.READ_ONLY);
            for (Message message : folder.getMessages()) {
              String text =
                  new String(((IMAPMessage) message).getMimeStream().readAllBytes(), ISO_8859_1);
              mail.add(
                  new Mail(
                      folder.getFullName(),
                      text,
                      names(message.getFlags()),
                      message.getReceivedDate().toInstant()));
            }
            folder.close(false);
          }
        });
    return mail;
  }

  private static Set<String> names(Flags flags) {
    Set<String> names = new HashSet<>(List.of(flags.getUserFlags()));
    Map.of(
            Flags.Flag.SEEN,
            "\\Seen",
            Flags.Flag.ANSWERED,
            "\\Answered",
            Flags.Flag.FLAGGED,
            "\\Flagged",
            Flags.Flag.DELETED,
            "\\Deleted",
            Flags.Flag.DRAFT,
            "\\Draft")
        .forEach(
            (flag, name) -> {
              if (flags.contains(flag)) {
                names.add(name);
              }
            });
    return names;
  }

  private static List<Folder> selectable(Store store) throws MessagingException {
    List<Folder> folders = new ArrayList<>();
    for (Folder folder : store.getDefaultFolder().list("*")) {
      if ((folder.getType() & Folder.HOLDS_MESSAGES) != 0) {
        folders.add(folder);
      }
    }
    return folders;
  }

  private void with(Work work) {
    try (Store store = SESSION.getStore("imap")) {
      store.connect(Dovecot.HOST, port, user, Dovecot.PASSWORD);
      work.run(store);
    } catch (MessagingException | IOException e) {
      throw new AssertionError(e);
    }
  }
}
