package dev.drover.mail.mime;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.mail.internal.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Finds everything that is attached to one message, at any depth. */
final class Unpacker {
  private static final Set<String> TNEF_TYPES = Set.of(Tnef.TYPE, "application/ms-tnef");

  private final Context context;
  private final Consumer<String> warnings;
  private final Allowance allowance = new Allowance();
  private final List<Document> found = new ArrayList<>();

  private Unpacker(Context context, Consumer<String> warnings) {
    this.context = context;
    this.warnings = warnings;
  }

  /** Each container comes before what it holds. */
  static List<Document> attachments(
      Document message, Slice bytes, Context context, Consumer<String> warnings)
      throws IOException, Allowance.Exceeded {
    Unpacker unpacker = new Unpacker(context, warnings);
    unpacker.message(message, bytes, 0);
    return unpacker.found;
  }

  private void message(Document message, Slice bytes, int depth)
      throws IOException, Allowance.Exceeded {
    for (Part part : Outline.of(bytes, depth, allowance, warnings)) {
      int below = depth + 1 + (int) part.position().chars().filter(c -> c == '.').count();
      if (!part.isBody()) {
        attachment(message, part, below);
      } else if (part.isPlainText()) {
        for (Part file : Uuencoded.within(part, below, allowance, context, warnings)) {
          attachment(message, file, below);
        }
      }
    }
  }

  private void attachment(Document parent, Part part, int depth)
      throws IOException, Allowance.Exceeded {
    context.checkStop();
    byte[] head;
    long size;
    try (InputStream in = part.bytes().open()) {
      head = in.readNBytes(MediaTypes.HEAD);
      size =
          part.bytes() instanceof Slice slice
              ? slice.length()
              : head.length + in.transferTo(OutputStream.nullOutputStream());
    }
    String type = type(part, head);
    String name = part.fileName();
    Document child =
        parent
            .child(
                part.position(),
                name != null ? name : "attachment-" + part.position() + MediaTypes.extension(type))
            .withProperty("fileName", name)
            .withProperty("disposition", part.disposition())
            .withProperty("contentId", part.contentId())
            .withContent(Content.primary(type, size, part.bytes()));
    found.add(child);

    if (Tnef.begins(head) || TNEF_TYPES.contains(type)) {
      for (Part file :
          Tnef.files(Slice.of(part.bytes(), context), depth + 1, allowance, warnings)) {
        attachment(child, file, depth + 1);
      }
    } else if (Messages.isMessageType(type)) {
      allowance.part(depth);
      message(child, Slice.of(part.bytes(), context), depth);
    }
  }

  private static String type(Part part, byte[] head) throws IOException {
    if (!MediaTypes.isGeneric(part.type())) {
      return part.type();
    }
    return Tnef.begins(head) ? Tnef.TYPE : MediaTypes.detect(head, part.fileName());
  }
}
