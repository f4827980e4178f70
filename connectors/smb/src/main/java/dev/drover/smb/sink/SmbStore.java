package dev.drover.smb.sink;

import com.hierynomus.msdtyp.AccessMask;
import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.TransientException;
import dev.drover.engine.ledger.Outcome;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.Statuses;
import dev.drover.smb.share.Opening;
import dev.drover.smb.share.RemoteFile;
import dev.drover.smb.share.Share;
import dev.drover.smb.share.ShareLocation;
import dev.drover.smb.share.TreeWalk;
import dev.drover.store.Piece;
import dev.drover.store.Put;
import dev.drover.store.Sighting;
import dev.drover.store.Store;
import dev.drover.store.Wanted;
import dev.drover.store.remote.Spooled;
import dev.drover.support.ReadAhead;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A folder in a share. Contents wait in a spool, and then go many at a time. */
final class SmbStore implements Store {
  static final int AT_ONCE = 64;

  private final SmbSink.Options options;
  private final Share share;
  private final TargetCache cache;
  private final TargetNames names;
  private final TargetFolders folders;
  private final Context context;
  private final Map<String, Reply<RemoteFile>> ahead = new HashMap<>();
  private final Set<String> unflushed = new HashSet<>();

  SmbStore(SmbSink.Options options, Share share, TargetCache cache, Context context) {
    this.options = options;
    this.share = share;
    this.cache = cache;
    this.context = context;
    names = new TargetNames(share, cache);
    folders = new TargetFolders(share, cache, context);
  }

  @Override
  public int atOnce() {
    return AT_ONCE;
  }

  @Override
  public Optional<Stat> stat(String target) {
    return seen(RemoteFile.at(share, path(target)));
  }

  private static Optional<Stat> seen(Reply<RemoteFile> file) {
    return file.is(Statuses.MISSING)
        ? Optional.empty()
        : Optional.of(file.is(Statuses.LINK) ? Seen.LINK : Seen.of(file.get()));
  }

  @Override
  public Optional<Stat> probe(String target) {
    return names.mayExist(path(target)) ? stat(target) : Optional.empty();
  }

  @Override
  public boolean hasLookAlike(String target) {
    return names.hasLookAlike(path(target));
  }

  @Override
  public boolean blocksFolder(String target) {
    return names.blocksFolder(path(target));
  }

  @Override
  public void willRead(List<Piece> pieces) {
    ahead.clear();
    Iterator<Reply<RemoteFile>> files =
        RemoteFile.fetch(
                share,
                pieces.stream()
                    .map(piece -> new RemoteFile.Wish(path(piece.target()), true, false))
                    .toList())
            .iterator();
    pieces.forEach(piece -> ahead.put(piece.target(), files.next()));
  }

  @Override
  public Optional<Read> read(String target, OutputStream out) throws IOException {
    Reply<RemoteFile> file =
        ahead.containsKey(target)
            ? ahead.remove(target)
            : RemoteFile.fetch(share, List.of(new RemoteFile.Wish(path(target), true, false)))
                .get(0);
    Stat found = seen(file).orElse(null);
    return found == null
        ? Optional.empty()
        : Optional.of(
            new Read(
                found, found.size() < 0 ? new Digest("", -1) : file.get().bytes().copyTo(out)));
  }

  @Override
  public void list(Consumer<String> targets) {
    new TreeWalk(
            share,
            false,
            new TreeWalk.Visitor() {
              @Override
              public boolean meets(TreeWalk.Folder folder, String path, Share.Entry entry) {
                if (!entry.isFolder()) {
                  targets.accept(share.place().url(path));
                }
                return true;
              }

              @Override
              public void refused(String path, ItemException why) {
                if (!why.kind().equals(Statuses.MISSING)) {
                  targets.accept(share.place().url(path));
                }
              }
            },
            context)
        .run();
  }

  @Override
  public Body stage(Bytes bytes) throws IOException {
    return Spooled.of(bytes, context);
  }

  @Override
  public Piece describe(Wanted wanted) {
    // It refuses a folder whose permissions the share cannot keep.
    var unused = needs(wanted);
    return FileMarks.on(
        Piece.of(wanted.target(), wanted.digest()),
        wanted.document(),
        Protection.ofFile(wanted.document(), options, context));
  }

  /** A date alone is no work of anyone's that replacing or removing would lose. */
  @Override
  public Optional<String> difference(Stat found, Piece piece, Purpose purpose) {
    Seen file = (Seen) found;
    List<String> differences = new ArrayList<>();
    FileMarks.otherPermissions(file, piece).ifPresent(differences::add);
    if (purpose == Purpose.VERIFY && FileMarks.isDated(piece)) {
      FileMarks.otherDate(file, piece).ifPresent(differences::add);
      folders.difference(ShareLocation.parent(path(piece.target()))).ifPresent(differences::add);
    }
    return differences.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(", and ", differences));
  }

  @Override
  public void keep(Wanted wanted, Piece piece) {
    if (wanted.isInPlace()) {
      folders.ensure(needs(wanted), true);
      folders.accessOf(ShareLocation.parent(path(wanted.target())));
    }
  }

  @Override
  public Optional<Piece> put(Put put) throws IOException {
    return putAll(List.of(put)).get(0).get();
  }

  @Override
  public List<Outcome> putAll(List<Put> puts) throws IOException {
    List<Upload> uploads = new ArrayList<>();
    try {
      folders.ensure(
          puts.stream().flatMap(put -> needs(put.wanted()).stream()).distinct().toList(), true);
      for (Put put : puts) {
        uploads.add(upload(put));
      }
      new Uploads(share, context).run(uploads);
    } catch (TransientException e) {
      cache.clear();
      throw e;
    }
    for (Upload upload : uploads) {
      unflushed.add(ShareLocation.parent(upload.path));
      if (upload.overtaken) {
        cache.clear();
      }
    }
    return List.copyOf(uploads);
  }

  private Upload upload(Put put) throws IOException {
    Upload upload =
        new Upload(
            put, path(put.target()), Protection.ofFile(put.wanted().document(), options, context));
    String folder = ShareLocation.parent(upload.path);
    try {
      upload.list =
          upload.protection.within(folders.accessOf(folder), () -> folders.account(folder));
      if (!put.wanted().isInPlace()) {
        upload.content =
            Spooled.contentOf(put, from -> RemoteFile.at(share, path(from)).get().bytes(), context);
        Sighting earlier = put.replaces() != null ? put.replaces() : put.wanted().earlier();
        if (upload.list == null
            && earlier != null
            && earlier.found() instanceof Seen seen
            && seen.access().hasOwnEntries()) {
          // Someone may have closed the earlier copy, which an update must not undo.
          upload.list = seen.access().withOwner("").within(folders.accessOf(folder), false);
        }
      }
    } catch (ItemException e) {
      upload.failure = e;
    }
    return upload;
  }

  private List<TargetFolders.Need> needs(Wanted wanted) {
    return TargetFolders.needs(
        ShareLocation.parent(path(wanted.target())),
        Protection.ofFolders(wanted.folders(), wanted.document(), options, context),
        wanted.folders());
  }

  /** Nobody else can have it open between the look and the deletion. */
  @Override
  public boolean delete(String target, Stat seen) {
    Reply<Share.Handle> open = share.open(path(target), Opening.REMOVE);
    if (open.is(Statuses.MISSING)) {
      return true;
    }
    Share.Handle file = open.get();
    try {
      if (!new Seen(file.facts(), share.accessList(file).get()).isStill(seen)) {
        return false;
      }
      share.delete(file).get();
    } finally {
      share.close(file).refusal();
    }
    cache.vacated(file.path());
    unflushed.add(ShareLocation.parent(file.path()));
    return true;
  }

  /** Makes names durable. A server that refuses to flush a folder has no other way to be asked. */
  @Override
  public void flush() {
    for (List<String> group :
        ReadAhead.groups(List.copyOf(unflushed), path -> 0, AT_ONCE, context)) {
      List<Reply<Share.Handle>> opened =
          group.stream()
              .map(path -> share.open(path, Opening.LOOK.to(AccessMask.FILE_ADD_FILE)))
              .toList();
      opened.stream()
          .map(folder -> folder.then(handle -> share.flush(handle).map(any -> true)))
          .toList()
          .forEach(Reply::refusal);
      opened.forEach(folder -> folder.then(share::close));
    }
    unflushed.clear();
  }

  @Override
  public Piece recover(Piece intended, Stat found) {
    unflushed.add(ShareLocation.parent(path(intended.target())));
    return intended;
  }

  @Override
  public void abandon(String target) {
    try {
      new Uploads(share, context).abandon(path(target));
    } catch (ItemException e) {
      context.warn(e.getMessage() + " It is what a killed run left, and can be deleted.");
    }
  }

  @Override
  public void vacated(String target) {
    folders.vacated(ShareLocation.parent(path(target)));
  }

  @Override
  public void keepFolder(String target, List<String> segments, Document folder) {
    folders.ensure(
        TargetFolders.needs(
            path(target), Protection.ofFolders(segments, folder, options, context), segments),
        !folder.folderPermissions().isEmpty());
    folders.accessOf(path(target));
    folders.keep(path(target));
  }

  @Override
  public void dropFolder(String target) {
    folders.prune(path(target));
  }

  private String path(String target) {
    return share.place().path(target);
  }
}
