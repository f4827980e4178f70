package dev.drover.smb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.mssmb2.SMB2CreateOptions;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.api.TransientException;
import dev.drover.smb.acl.AccessList;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.Statuses;
import dev.drover.smb.share.Facts;
import dev.drover.smb.share.Opening;
import dev.drover.smb.share.RemoteFile;
import dev.drover.smb.share.Share;
import dev.drover.smb.share.ShareLocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/**
 * Writes many files side by side, so that they share each round trip. A file is made under a
 * draft's name in its own folder, with its permissions. It gets its real name only when it is whole
 * and flushed.
 */
final class Uploads {
  static final String DRAFT = "~drover-";

  private record Sent(Upload upload, long offset, ByteBuffer bytes, Reply<Integer> written) {}

  private static final Opening WRITE =
      Opening.REMOVE
          .to(AccessMask.FILE_WRITE_DATA, AccessMask.FILE_WRITE_ATTRIBUTES)
          .with(SMB2CreateOptions.FILE_NON_DIRECTORY_FILE);

  private final Share share;
  private final Context context;
  private final Deque<Sent> sent = new ArrayDeque<>();
  private long unconfirmed;

  Uploads(Share share, Context context) {
    this.share = share;
    this.context = context;
  }

  void run(List<Upload> all) throws IOException {
    List<Upload> drafts = all.stream().filter(each -> each.content != null).toList();
    List<Upload> inPlace = all.stream().filter(each -> each.content == null).toList();
    create(drafts);
    for (Upload each : drafts) {
      write(each);
    }
    while (!sent.isEmpty()) {
      confirm();
    }
    requireAsSeen(inPlace);
    wave(
        inPlace, each -> share.open(each.path, amending(each)).map(handle -> each.handle = handle));
    // A kill between these two leaves only a date changed, which is no conflict.
    wave(
        all,
        each -> {
          Document document = each.put.wanted().document();
          return share.setFacts(
              each.file(),
              Upload.created(document),
              Facts.ticks(document.modified()),
              Upload.attributes(document));
        });
    wave(
        inPlace.stream().filter(each -> each.list != null).toList(),
        each -> share.setAccessList(each.file(), requireNonNull(each.list)));
    wave(all, this::secure);
    requireAsSeen(drafts);
    wave(drafts, this::publish);
    List<Upload> unwanted =
        drafts.stream().filter(each -> !each.isLive() && each.handle != null).toList();
    unwanted.stream().map(each -> share.delete(each.file())).toList().forEach(Reply::refusal);
    all.stream()
        .filter(each -> each.handle != null)
        .map(each -> share.close(each.file()))
        .toList()
        .forEach(Reply::refusal);
  }

  /** Sends a request for each, and then takes the replies. */
  private static void wave(List<Upload> uploads, Function<Upload, Reply<?>> request) {
    List<Runnable> replies = new ArrayList<>();
    for (Upload each : uploads) {
      each.attempt(
          () -> {
            Reply<?> reply = request.apply(each);
            replies.add(() -> each.attempt(reply::get));
          });
    }
    replies.forEach(Runnable::run);
  }

  private void create(List<Upload> drafts) {
    wave(
        drafts,
        each -> {
          Reply<Share.Handle> created = share.create(draftOf(each.path), WRITE, each.list);
          return Reply.later(
              () -> {
                Reply<Share.Handle> draft = created;
                if (created.is(Statuses.TAKEN) || created.is(Statuses.LOCKED)) {
                  abandon(each.path);
                  draft = share.create(draftOf(each.path), WRITE, each.list);
                }
                if (draft.is(Statuses.MISSING)) {
                  throw new TransientException(
                      "The folder of %s has gone.".formatted(each.put.target()));
                }
                // Messages name the file, and not its draft.
                each.handle = new Share.Handle(draft.get().id(), each.path, draft.get().facts());
                return true;
              });
        });
  }

  private void write(Upload upload) throws IOException {
    Spool content = requireNonNull(upload.content);
    for (long offset = 0; offset < content.size() && upload.isLive(); offset += share.chunk()) {
      context.checkStop();
      byte[] bytes = new byte[(int) Math.min(share.chunk(), content.size() - offset)];
      try (InputStream in = content.open(offset, bytes.length)) {
        IOUtils.readFully(in, bytes);
      }
      send(upload, offset, bytes);
      while (unconfirmed > share.window()) {
        confirm();
      }
    }
  }

  private void send(Upload upload, long offset, byte[] bytes) {
    sent.add(
        new Sent(
            upload, offset, ByteBuffer.wrap(bytes), share.write(upload.file(), offset, bytes)));
    unconfirmed += bytes.length;
  }

  private void confirm() {
    Sent oldest = sent.remove();
    unconfirmed -= oldest.bytes().capacity();
    oldest.written().refusal();
    oldest
        .upload()
        .attempt(
            () -> {
              int written = oldest.written().get();
              if (written == 0) {
                throw new TransientException(
                    "The server took no bytes of %s.".formatted(oldest.upload().put.target()));
              }
              if (written < oldest.bytes().capacity()) {
                byte[] rest = new byte[oldest.bytes().capacity() - written];
                oldest.bytes().get(written, rest);
                send(oldest.upload(), oldest.offset() + written, rest);
              }
            });
  }

  private static Opening amending(Upload upload) {
    Opening dating = Opening.LOOK.to(AccessMask.FILE_WRITE_ATTRIBUTES);
    return upload.list == null
        ? dating
        : upload.list.owner().isEmpty()
            ? dating.to(AccessMask.WRITE_DAC)
            : dating.to(AccessMask.WRITE_DAC, AccessMask.WRITE_OWNER);
  }

  /** Flushes a draft, and reads the permissions back. */
  private Reply<?> secure(Upload upload) {
    Reply<?> flushed =
        upload.content == null ? Reply.later(() -> true) : share.flush(upload.file());
    if (upload.protection.isInherited()) {
      return flushed;
    }
    Reply<AccessList> kept = share.accessList(upload.file());
    return Reply.later(
        () -> {
          flushed.refusal();
          upload.protection.requireKept(kept.get(), upload.put.target());
          return flushed.get();
        });
  }

  /**
   * SMB has no conditional rename. But it replaces no file that someone has open, so only an edit
   * that fits in one round trip could slip by.
   */
  private void requireAsSeen(List<Upload> uploads) {
    List<Upload> replacing =
        uploads.stream().filter(each -> each.isLive() && each.put.replaces() != null).toList();
    Iterator<Reply<RemoteFile>> found =
        RemoteFile.allAt(share, replacing.stream().map(each -> each.path).toList()).iterator();
    for (Upload each : replacing) {
      Reply<RemoteFile> now = found.next();
      each.attempt(
          () ->
              each.overtaken =
                  now.is(Statuses.MISSING)
                      || !Seen.of(now.get()).isStill(requireNonNull(each.put.replaces()).stat()));
    }
  }

  private Reply<?> publish(Upload upload) {
    boolean replaces = upload.put.replaces() != null;
    Reply<?> renamed = share.rename(upload.file(), upload.path, replaces);
    return Reply.later(
        () -> {
          if (replaces && (renamed.is(Statuses.DENIED) || renamed.is(Statuses.LOCKED))) {
            throw new ItemException(
                Statuses.LOCKED,
                "Cannot replace %s: someone has it open, it is read-only, or the account may not delete it. See to that, then retry."
                    .formatted(upload.put.target()));
          }
          upload.overtaken = renamed.is(Statuses.TAKEN);
          return upload.overtaken ? renamed : renamed.get();
        });
  }

  /** Deletes the draft that a dead writer may have left for a path. */
  void abandon(String path) {
    Reply<Share.Handle> draft =
        share.open(draftOf(path), Opening.REMOVE.with(SMB2CreateOptions.FILE_DELETE_ON_CLOSE));
    if (draft.is(Statuses.LOCKED)) {
      throw new TransientException(
          "The server still has an earlier attempt at %s open.".formatted(share.place().url(path)));
    }
    if (!draft.is(Statuses.MISSING)) {
      draft.then(share::close).get();
    }
  }

  /**
   * The same in every attempt, so that recovery finds it, and two workers cannot write it at once.
   */
  private String draftOf(String path) {
    String hash = Digest.of((context.jobId() + " " + path).getBytes(UTF_8)).sha256();
    return ShareLocation.child(ShareLocation.parent(path), DRAFT + hash.substring(0, 24) + ".tmp");
  }
}
