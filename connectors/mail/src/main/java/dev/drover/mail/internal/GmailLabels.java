package dev.drover.mail.internal;

import dev.drover.api.Document;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Files a Gmail message by its labels, as IMAP or Google Takeout gives them. */
public final class GmailLabels {
  private static final String LABELS = "labels";

  /** In the order in which they are preferred as the message's one folder. */
  private static final List<String> PLACES = List.of("Trash", "Spam", "Inbox", "Sent", "Drafts");

  /** These describe a message, and are not places where it is kept. */
  private static final Pattern STATES =
      Pattern.compile("Important|Starred|Unread|Opened|Archived|Muted|Category .*|IMAP_.*");

  private GmailLabels() {}

  /** Sets the labels, the folder and the other folders. */
  public static Document apply(Document message, List<String> labels) {
    List<List<String>> folders =
        Stream.concat(
                PLACES.stream().filter(labels::contains),
                labels.stream()
                    .filter(label -> !PLACES.contains(label) && !STATES.matcher(label).matches())
                    .sorted())
            .map(label -> label.equals("Inbox") ? Messages.INBOX : label)
            .map(label -> List.of(label.split("/", -1)))
            .distinct()
            .toList();
    Document labelled = message.withProperty(LABELS, labels);
    return folders.isEmpty()
        ? labelled.withFolder(List.of("Archive"))
        : labelled.withFolder(folders.get(0)).withOtherFolders(folders.subList(1, folders.size()));
  }
}
