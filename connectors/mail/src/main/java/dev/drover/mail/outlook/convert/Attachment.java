package dev.drover.mail.outlook.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Context;
import dev.drover.mail.internal.Messages;
import dev.drover.mail.outlook.mapi.Fields;
import dev.drover.mail.outlook.mapi.Value;
import dev.drover.support.MimeTypes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attachment of an item: a file, or else a message. */
record Attachment(
    String name, String type, String contentId, Value data, @Nullable Fields message) {
  private static final int DATA = 0x3701;
  private static final int METHOD = 0x3705;
  private static final int OLE = 6;
  private static final int HAS_ATTACHMENTS = 0x10;
  private static final Set<Long> LINKS = Set.of(2L, 3L, 4L, 7L);

  static Attachment file(String name, String type, byte[] bytes) {
    return new Attachment(name, type, "", Value.of(Value.BINARY, bytes), null);
  }

  static List<Attachment> of(Fields item, Context context) {
    List<Fields> held = item.attachments();
    if (held.isEmpty() && (item.number(OutlookDocuments.FLAGS) & HAS_ATTACHMENTS) != 0) {
      context.notCopied(
          "It says that it has attachments, and the Outlook file holds none. Take it from the mailbox, or accept this.");
    }
    return held.stream().map(each -> read(each, context)).toList();
  }

  private static Attachment read(Fields fields, Context context) {
    String name = fields.text(0x3707, 0x3704, Fields.DISPLAY_NAME);
    Optional<Fields> message = fields.message();
    if (message.isPresent()) {
      return new Attachment(
          (name.isEmpty() ? message.get().subject() : name)
              .replaceFirst("(?i)(\\.msg|\\.eml)?$", ".eml"),
          Messages.TYPE,
          "",
          Value.of(Value.BINARY, new byte[0]),
          message.get());
    }
    Optional<Value> data = fields.value(DATA).filter(value -> value.type() != Value.OBJECT);
    long method = fields.number(METHOD);
    if (LINKS.contains(method) && data.map(Value::size).orElse(0L) == 0) {
      String place = fields.text(0x370D, 0x3708);
      context.flag("Its attachment %s is only a link to %s.".formatted(name, place));
      return file(name + ".txt", "text/plain", place.getBytes(UTF_8));
    }
    if (data.isEmpty()) {
      context.notCopied(
          "The Outlook file does not hold the content of its attachment %s. Take it from the mailbox, or accept this."
              .formatted(name));
    }
    String type = fields.text(0x370E).strip().toLowerCase(Locale.ROOT);
    return new Attachment(
        method == OLE ? name + ".ole" : name,
        MimeTypes.orUnknown(type),
        fields.text(0x3712).replaceAll("[^!-~]|[<>]", ""),
        data.orElse(Value.of(Value.BINARY, new byte[0])),
        null);
  }
}
