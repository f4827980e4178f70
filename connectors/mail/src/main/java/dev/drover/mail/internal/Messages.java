package dev.drover.mail.internal;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a message looks like as a document, whichever source it came from. */
public final class Messages {
  public static final String TYPE = "message/rfc822";
  public static final String FLAGS = "flags";
  public static final String RECEIVED_DATE = "receivedDate";
  public static final String INBOX = "INBOX";

  private Messages() {}

  public static Document document(
      String key, String name, List<String> flags, @Nullable Instant received) {
    return Document.of(key, name)
        .withProperty(FLAGS, flags)
        .withProperty(RECEIVED_DATE, received)
        .withModified(received);
  }

  public static boolean isMessageType(String mimeType) {
    return mimeType.equals(TYPE) || mimeType.equals("message/global");
  }

  /** True if it is known to be a message. */
  public static boolean isMessage(Document document, Content content) {
    return isMessageType(content.mimeType())
        || document.name().toLowerCase(Locale.ROOT).endsWith(".eml");
  }

  /** True also for a file of no known type, as in a folder of messages without extensions. */
  public static boolean mayBeMessage(Document document, Content content) {
    return isMessage(document, content)
        || (document.parent() == null && content.mimeType().equals(Content.UNKNOWN_TYPE));
  }

  /** The content that a mail store is to take. */
  public static Content require(Document document) {
    return document
        .primary()
        .filter(content -> mayBeMessage(document, content))
        .orElseThrow(
            () ->
                new ItemException(
                    "not-a-message",
                    document.name()
                        + " is not a mail message, so no mailbox can hold it. Put this sink before"
                        + " AttachmentExtractor, or give it \"when\": \"mimeType =="
                        + " 'message/rfc822'\"."));
  }

  /** For a store that files a message in one folder, and has nowhere to keep labels. */
  public static void warnOfOtherFolders(Document document, Context context) {
    if (!document.otherFolders().isEmpty()) {
      context.warn(
          "Some messages have several labels, and are filed under one only. For a copy under each, start anew with a FolderCopies step before the sink.");
    }
  }

  /** Its flags and keywords, without the one that only a server may set. */
  public static List<String> flags(Document document) {
    return strings(document.properties().get(FLAGS)).stream()
        .filter(flag -> !flag.isEmpty() && !flag.equalsIgnoreCase("\\Recent"))
        .distinct()
        .toList();
  }

  /** When it arrived; failing that, when it was sent, or its file last changed. */
  public static Optional<Instant> arrival(Document document) {
    Map<String, Object> properties = document.properties();
    return Stream.of(properties.get(RECEIVED_DATE), properties.get("sentDate"), document.modified())
        .filter(Instant.class::isInstance)
        .map(Instant.class::cast)
        .findFirst();
  }

  /** A property's or a JSON field's values as text. */
  public static List<String> strings(@Nullable Object value) {
    if (value instanceof List<?> values) {
      return values.stream().map(String::valueOf).toList();
    }
    return value == null ? List.of() : List.of(value.toString());
  }
}
