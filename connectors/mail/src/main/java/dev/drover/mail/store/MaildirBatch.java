package dev.drover.mail.store;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Json;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.TransientException;
import dev.drover.api.Write;
import dev.drover.mail.internal.FlagChange;
import dev.drover.mail.internal.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stages messages in tmp, and renames them into cur. A file's name comes from its job, its document
 * and its bytes: so a repeated write finds it, and no name ever has two contents, which a server's
 * cache relies on.
 */
final class MaildirBatch implements Sink.Batch {
  private final MaildirSink sink;
  private final Context context;
  private final Map<Path, MaildirFolder> folders = new HashMap<>();
  private final List<Staged> staged = new ArrayList<>();

  /**
   * A rename that is waiting.
   *
   * @param draft whether {@code from} is in tmp, and not yet a message
   */
  private record Staged(
      Write write, Path from, boolean draft, @Nullable Path obsolete, Receipt intent) {}

  MaildirBatch(MaildirSink sink, Context context) {
    this.sink = sink;
    this.context = context;
  }

  static void create(Path directory) throws IOException {
    if (!Files.isDirectory(directory.resolve("cur"))
        || !Files.isDirectory(directory.resolve("tmp"))) {
      for (String name : List.of("new", "tmp", "cur")) {
        Files.createDirectories(directory.resolve(name));
      }
      Directories.sync(directory);
      Directories.sync(Objects.requireNonNullElse(directory.getParent(), directory));
    }
  }

  @Override
  public Receipt stage(Write write) {
    try {
      Staged next = plan(write, Messages.require(write.document()));
      staged.add(next);
      return next.intent();
    } catch (IOException e) {
      throw sink.unwritable(e);
    }
  }

  private Staged plan(Write write, Content content) throws IOException {
    Document message = write.document();
    MaildirFolder folder = folder(sink.directoryOf(message));
    create(folder.directory());
    Messages.warnOfOtherFolders(message, context);
    List<String> flags = Messages.flags(message);
    Receipt previous = write.previous().orElse(null);
    Path old = null;
    if (previous != null) {
      Path target = Path.of(previous.target());
      MaildirFolder oldFolder = folder(MaildirFolder.directoryOf(target));
      old = oldFolder.find(target).orElse(null);
      boolean intact = old != null && MaildirSink.holds(old, previous);
      if (!intact && !write.repair()) {
        throw ItemException.conflict(previous.target());
      }
      if (old != null) {
        List<String> before = Messages.strings(Json.object(previous.detail()).get("flags"));
        flags = FlagChange.between(before, flags).withoutDeletion().applyTo(oldFolder.flags(old));
        if (intact && !write.contentChanged()) {
          Path renamed = file(folder, MaildirFolder.uniqueName(old), flags);
          Receipt intent =
              previous
                  .withTarget(renamed.toString())
                  .withEffect(Receipt.Effect.UPDATED)
                  .withDetail(detail(message, renamed.equals(old) ? null : old));
          return new Staged(write, old, false, null, intent);
        }
      }
    }
    return draft(write, content, folder, flags, old);
  }

  private Staged draft(
      Write write, Content content, MaildirFolder folder, List<String> flags, @Nullable Path old)
      throws IOException {
    Document message = write.document();
    String identity = shortHash(context.jobId() + "\n" + message.key());
    Path draft = folder.directory().resolve("tmp").resolve(identity + ".drover");
    boolean kept = false;
    try {
      Digest digest;
      try (OutputStream out = Files.newOutputStream(draft)) {
        digest = content.bytes().copyTo(out);
      }
      Optional<Instant> arrival = Messages.arrival(message);
      if (arrival.isPresent()) {
        Files.setLastModifiedTime(draft, FileTime.from(arrival.get()));
      }
      String name =
          Math.max(0, arrival.map(Instant::getEpochSecond).orElse(0L))
              + ".R"
              + shortHash(identity + digest.sha256())
              + ".drover,S="
              + digest.size();
      Path target = file(folder, name, flags);
      Receipt intent = Receipt.of(target.toString(), digest);
      Path there =
          old == null && sink.mayHold(folder, target) ? folder.find(target).orElse(null) : null;
      if (there != null) {
        if (!MaildirSink.holds(there, intent)) {
          throw ItemException.conflict(there.toString());
        }
        Receipt adopted = intent.withTarget(there.toString()).withEffect(Receipt.Effect.ADOPTED);
        return new Staged(write, there, false, null, adopted.withDetail(detail(message, null)));
      }
      kept = true;
      intent = old == null ? intent : intent.withEffect(Receipt.Effect.UPDATED);
      return new Staged(
          write,
          draft,
          true,
          target.equals(old) ? null : old,
          intent.withDetail(detail(message, old)));
    } finally {
      if (!kept) {
        Files.deleteIfExists(draft);
      }
    }
  }

  @Override
  public void publish() {
    try {
      Set<Path> changed = new HashSet<>();
      for (Staged each : staged) {
        if (each.draft()) {
          Directories.sync(each.from());
        }
        Path target = Path.of(each.intent().target());
        Files.move(each.from(), target, StandardCopyOption.ATOMIC_MOVE);
        changed.add(Objects.requireNonNull(target.getParent()));
      }
      for (Path directory : changed) {
        Directories.sync(directory);
      }
      for (Staged each : staged) {
        if (each.obsolete() != null) {
          Files.deleteIfExists(each.obsolete());
          Directories.sync(Objects.requireNonNull(each.obsolete().getParent()));
        }
        each.write().delivered(each.intent());
      }
      staged.clear();
    } catch (NoSuchFileException e) {
      throw new TransientException("Another program renamed " + e.getFile() + ".", e);
    } catch (IOException e) {
      throw sink.unwritable(e);
    }
  }

  @Override
  public void close() throws IOException {
    for (Staged each : staged) {
      if (each.draft()) {
        Files.deleteIfExists(each.from());
      }
    }
  }

  private MaildirFolder folder(Path directory) {
    return folders.computeIfAbsent(directory, MaildirFolder::new);
  }

  private Path file(MaildirFolder folder, String name, List<String> flags) throws IOException {
    return folder.file(
        name,
        flags,
        flag ->
            context.flag(
                "The flag %s was left out: a Maildir folder holds 26 keywords, without spaces."
                    .formatted(flag)));
  }

  private static String detail(Document message, @Nullable Path replaces) {
    Map<String, Object> detail = new LinkedHashMap<>(Map.of("flags", Messages.flags(message)));
    if (replaces != null) {
      detail.put("replaces", replaces.toString());
    }
    return Json.write(detail);
  }

  private static String shortHash(String text) {
    return Digest.of(text.getBytes(StandardCharsets.UTF_8)).sha256().substring(0, 32);
  }
}
