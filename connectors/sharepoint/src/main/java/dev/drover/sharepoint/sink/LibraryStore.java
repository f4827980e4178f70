package dev.drover.sharepoint.sink;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.api.TransientException;
import dev.drover.sharepoint.graph.Drive;
import dev.drover.sharepoint.graph.DriveItem;
import dev.drover.sharepoint.graph.DriveTree;
import dev.drover.sharepoint.graph.Library;
import dev.drover.store.Piece;
import dev.drover.store.Put;
import dev.drover.store.Rewrite;
import dev.drover.store.Sighting;
import dev.drover.store.Store;
import dev.drover.store.Wanted;
import dev.drover.store.remote.Spooled;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder in a library. A piece's writer is its file's id, and its token that file's {@code cTag}.
 */
final class LibraryStore implements Store {

  record Seen(DriveItem item) implements Stat {
    @Override
    public long size() {
      return item.isFile() ? item.size() : -1;
    }

    @Override
    public String token() {
      return item.cTag();
    }
  }

  private final Library library;
  private final Drive drive;
  private final Folders folders;
  private final AccessControl access;
  private final Describer describer;
  private final FileWriter writer;
  private final FileRecovery recovery;
  private final History history;
  private final Context context;

  /** By target. A plan is made while its item is in hand, since it may flag that. */
  private final Map<String, Plan> plans = new HashMap<>();

  private final Map<Digest, Spool> staged = new HashMap<>();

  /** What a rewritten file was found to be, by the piece that it holds. */
  private final Map<Piece, Rewrite> recognised = new HashMap<>();

  LibraryStore(Library library, Describer describer) {
    this.library = library;
    this.describer = describer;
    access = describer.access();
    drive = access.drive();
    folders = describer.folders();
    context = describer.context();
    writer = new FileWriter(drive, folders, access, context);
    recovery = new FileRecovery(writer, library.root());
    history = new History(writer, library.root());
  }

  @Override
  public Optional<Stat> stat(String target) {
    return History.has(target) ? history.stat(target) : drive.at(path(target)).map(Seen::new);
  }

  @Override
  public boolean blocksFolder(String target) {
    return folders.find(drive, path(target)).isEmpty() && drive.at(path(target)).isPresent();
  }

  @Override
  public Optional<Read> read(String target, OutputStream out) throws IOException {
    Stat found = stat(target).orElse(null);
    return found == null
        ? Optional.empty()
        : Optional.of(
            new Read(found, (found.size() < 0 ? Bytes.of(new byte[0]) : bytes(found)).copyTo(out)));
  }

  /**
   * An Office file's listed size proves nothing, and one that SharePoint has rewritten still holds
   * its original.
   */
  @Override
  public boolean holds(Stat found, Piece piece) throws IOException {
    if (!piece.token().isEmpty() && piece.token().equals(found.token())) {
      return true;
    }
    if (!OfficeParts.isOffice(path(piece.target()))) {
      return Store.super.holds(found, piece);
    }
    Spool stored = context.spool(bytes(found));
    if (stored.digest().equals(piece.stored())) {
      return true;
    }
    Spool original = staged.get(piece.digest());
    if (original == null || !piece.writer().isEmpty()) {
      return false;
    }
    Rewrite rewrite =
        OfficeParts.rewrite(stored.digest(), OfficeParts.hash(original), OfficeParts.hash(stored));
    if (rewrite.isProved()) {
      recognised.put(Piece.of(piece.target(), piece.digest()), rewrite);
    }
    return rewrite.isProved();
  }

  @Override
  public void list(Consumer<String> targets) throws IOException {
    Optional<String> top = folders.find(drive, String.join("/", library.folder()));
    if (top.isEmpty()) {
      return;
    }
    DriveTree.walk(
        drive,
        top.get(),
        context,
        (path, item) -> {
          List<String> names =
              Stream.concat(
                      path.stream().skip(1).map(DriveTree.Folder::name), Stream.of(item.name()))
                  .toList();
          if (names.stream().noneMatch(name -> name.startsWith(Folders.WORKING))) {
            history.targets(library.location() + String.join("/", names), item).forEach(targets);
          }
        });
  }

  @Override
  public Body stage(Bytes bytes) throws IOException {
    Spool spool = context.spool(bytes);
    staged.put(spool.digest(), spool);
    return new Spooled(spool, spool.digest());
  }

  @Override
  public Body rehearse(Bytes bytes) throws IOException {
    return stage(bytes);
  }

  @Override
  public Piece describe(Wanted wanted) {
    Plan plan = describer.plan(wanted, path(wanted.target()));
    if (History.has(wanted.target())) {
      plan = plan.withPiece(History.describe(plan.piece(), wanted.document()));
    }
    plans.put(wanted.target(), plan);
    return plan.piece();
  }

  @Override
  public Piece adopt(Wanted wanted, Piece described, Stat found) {
    boolean same = difference(found, described, Purpose.VERIFY).isEmpty();
    if (!same && !Marks.fields(described).isEmpty()) {
      context.flag(wanted.target() + " was already there and keeps its own columns and times.");
    }
    Piece bare = Piece.of(wanted.target(), wanted.digest());
    Sighting earlier = wanted.earlier();
    Rewrite rewrite =
        earlier != null && wanted.isInPlace() ? earlier.piece().rewrite() : recognised.get(bare);
    return bare.withAdopted(true)
        .withMarks(same ? described.marks() : Map.of())
        .withToken(found instanceof Seen ? found.token() : "")
        .withRewrite(rewrite);
  }

  @Override
  public Optional<String> difference(Stat found, Piece piece, Purpose purpose) {
    if (!(found instanceof Seen seen)) {
      return history.difference(found, piece, purpose);
    }
    DriveItem file = seen.item();
    if (purpose != Purpose.VERIFY
        && !piece.writer().isEmpty()
        && !piece.writer().equals(file.id())) {
      return Optional.of("has been written again by someone else");
    }
    if (Marks.isUnfinished(piece)) {
      return purpose == Purpose.VERIFY
          ? Optional.of("was left half written. Run again")
          : Optional.empty();
    }
    List<String> differences = Marks.ofTimesIn(file, piece);
    differences.addAll(Marks.ofFieldsIn(() -> drive.fields(file.id()), piece));
    access.difference(file.id(), piece).ifPresent(differences::add);
    return Marks.joined(differences);
  }

  @Override
  public Optional<Piece> put(Put put) throws IOException {
    Plan plan = requireNonNull(plans.get(put.target()));
    if (History.has(put.target())) {
      return history.put(put, plan, () -> payload(put));
    }
    if (put.replaces() != null) {
      return update(put.replaces(), plan, put.wanted().isInPlace() ? null : payload(put));
    }
    return writer.create(plan, payload(put), id -> {});
  }

  @Override
  public boolean renames(Put put) {
    Sighting earlier = put.wanted().earlier();
    return earlier != null && earlier.found() instanceof Seen && !History.has(put.target());
  }

  @Override
  public Optional<Piece> rename(Put put) throws IOException {
    Sighting earlier = put.source();
    boolean sameBytes = earlier.isIntact() && earlier.piece().digest().equals(put.piece().digest());
    Optional<Piece> moved =
        update(earlier, requireNonNull(plans.get(put.target())), sameBytes ? null : payload(put));
    return Optional.of(moved.orElseThrow(() -> ItemException.conflict(earlier.piece().target())));
  }

  /** Empty if the file is not as it was seen. */
  private Optional<Piece> update(Sighting earlier, Plan plan, FileWriter.@Nullable Payload payload)
      throws IOException {
    DriveItem seen = ((Seen) earlier.stat()).item();
    DriveItem file = drive.at(path(earlier.piece().target())).filter(seen::isStill).orElse(null);
    if (file == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          writer
              .update(file, earlier.piece(), earlier.isIntact(), plan, payload)
              .orElseThrow(
                  () ->
                      new TransientException(
                          "Someone else took the name %s first."
                              .formatted(plan.piece().target()))));
    } catch (ItemException e) {
      // A failed item keeps its earlier receipt, which must first be made to say that the file is
      // half written.
      if (Marks.isUnfinished(earlier.piece())
          && drive.byId(file.id()).filter(now -> !now.cTag().equals(file.cTag())).isEmpty()) {
        throw e;
      }
      throw new TransientException(String.valueOf(e.getMessage()), e);
    }
  }

  private FileWriter.Payload payload(Put put) throws IOException {
    boolean office = OfficeParts.isOffice(path(put.target()));
    if (put.body() instanceof Spooled body) {
      return new FileWriter.Payload(
          body.spool(), true, office ? OfficeParts.hash(body.spool()) : "");
    }
    Piece source = put.source().piece();
    Spool copy =
        context.spool(
            bytes(
                stat(source.target())
                    .filter(found -> found.size() >= 0)
                    .orElseThrow(() -> ItemException.conflict(source.target()))));
    if (!copy.digest().equals(source.stored())) {
      throw ItemException.conflict(source.target());
    }
    return new FileWriter.Payload(
        copy,
        source.rewrite() == null,
        office && FileWriter.isProved(source) ? OfficeParts.hash(copy) : "");
  }

  @Override
  public boolean delete(String target, Stat seen) {
    if (!(seen instanceof Seen earlier)) {
      return history.delete(target);
    }
    Optional<DriveItem> file = drive.at(path(target));
    if (file.isPresent() && !(file.get().isStill(earlier.item()) && drive.delete(file.get()))) {
      return false;
    }
    new Journal(context.memory()).remove(target);
    return true;
  }

  @Override
  public void flush() {
    history.flush();
  }

  @Override
  public void abandon(String target) {
    writer.abandon(path(target));
  }

  @Override
  public Piece reconcile(Piece intended) throws IOException {
    return History.has(intended.target())
        ? history.reconcile(intended)
        : recovery.reconcile(intended);
  }

  @Override
  public Optional<Piece> unfinished(Piece intended, List<Piece> before) throws IOException {
    return History.has(intended.target())
        ? Optional.empty()
        : recovery.unfinished(intended, before);
  }

  @Override
  public void vacated(String target) {
    folders.vacated(Folders.parent(path(target)));
  }

  @Override
  public void keepFolder(String target, List<String> segments, Document folder) {
    String path = String.join("/", Library.segments(path(target)));
    Map<String, List<String>> lists = describer.ofEmptyFolder(folder, path);
    folders.keep(path);
    folders.make(
        path,
        lists,
        () -> access.guest(lists.values().stream().flatMap(List::stream).toList()),
        access,
        context);
  }

  @Override
  public void dropFolder(String target) {
    folders.drop(drive, String.join("/", Library.segments(path(target))), context);
  }

  private Bytes bytes(Stat found) {
    return found instanceof Seen seen
        ? () -> drive.content(seen.item().id())
        : history.bytes(found);
  }

  /** In the library, of the file that a target names or is a version of. */
  private String path(String target) {
    return History.file(target).substring(library.root().length());
  }
}
