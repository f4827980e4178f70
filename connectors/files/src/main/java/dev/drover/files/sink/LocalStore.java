package dev.drover.files.sink;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Access;
import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.ItemException;
import dev.drover.files.system.FileModes;
import dev.drover.files.system.LinuxCalls;
import dev.drover.store.Piece;
import dev.drover.store.Put;
import dev.drover.store.Sighting;
import dev.drover.store.Store;
import dev.drover.store.Wanted;
import dev.drover.support.OwnerOnly;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;

/**
 * A folder of the local file system. Files are staged in a hidden folder, and get their names only
 * once they are durable.
 */
final class LocalStore implements Store {

  /** A staged file that has its permissions and its date. */
  private record Ready(Path path, Access.Mode mode) {}

  private final TargetTree tree;
  private final Context context;
  private final TargetPermissions permissions;
  private final TargetFolders folders;
  private final StagingFolder staging;
  private final boolean hasModes;
  private final Map<String, Ready> ready = new HashMap<>();

  /** By its old target, where a moved file's hard link goes. */
  private final Map<String, Path> linked = new HashMap<>();

  private final List<Path> unflushedDrafts = new ArrayList<>();
  private final Set<Path> unflushed = new HashSet<>();

  LocalStore(TargetTree tree, Context context) {
    this.tree = tree;
    this.context = context;
    permissions = tree.permissions();
    folders = new TargetFolders(tree, context.memory());
    staging = new StagingFolder(tree, context.jobId());
    hasModes = OwnerOnly.hasModes(tree.root());
  }

  @Override
  public Optional<Stat> stat(String target) {
    return reading(
        target,
        () -> {
          Path file = Path.of(target);
          return switch (folders.obstacle(parent(file))) {
            case NONE -> FileStat.of(file).map(Stat.class::cast);
            case LINK -> Optional.of(new FileStat(file, -1, Map.of()));
            case FILE -> Optional.empty();
          };
        });
  }

  /** {@link #stat} costs two exceptions for every name that is free. */
  @Override
  public Optional<Stat> probe(String target) {
    return new File(target).exists() || hasLookAlike(target) ? stat(target) : Optional.empty();
  }

  @Override
  public boolean hasLookAlike(String target) {
    return writing(() -> tree.resemblesAnother(Path.of(target)));
  }

  @Override
  public boolean blocksFolder(String target) {
    return writing(
        () ->
            !Files.isDirectory(Path.of(target), LinkOption.NOFOLLOW_LINKS)
                && Files.exists(Path.of(target), LinkOption.NOFOLLOW_LINKS));
  }

  @Override
  public Optional<Read> read(String target, OutputStream out) {
    return stat(target)
        .map(
            found ->
                reading(
                    target,
                    () -> {
                      if (found.size() < 0) {
                        return new Read(found, new Digest("", -1));
                      }
                      try (InputStream in = new FileInputStream(target)) {
                        return new Read(found, Digest.copy(in, out));
                      }
                    }));
  }

  @Override
  public void list(Consumer<String> targets) throws IOException {
    if (!Files.isDirectory(tree.root())) {
      return;
    }
    // The root itself may be a link.
    Files.walkFileTree(
        tree.root().resolve("."),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes any) {
            context.checkStop();
            return String.valueOf(folder.getFileName()).startsWith(TargetTree.STAGING)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes any) {
            targets.accept(file.normalize().toString());
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            targets.accept(file.normalize().toString());
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Override
  public Body stage(Bytes bytes) {
    return writing(() -> staging.add(bytes));
  }

  /**
   * A new file's mode depends on folders that may not exist yet, so it is described by the most
   * that it can be.
   */
  @Override
  public Piece describe(Wanted wanted) {
    Piece piece = Piece.of(wanted.target(), wanted.digest());
    if (!hasModes) {
      return piece;
    }
    if (!wanted.isInPlace()) {
      return marked(piece, permissions.limit(wanted.document().access()), wanted);
    }
    return reading(
        wanted.target(),
        () -> {
          Sighting earlier = requireNonNull(wanted.earlier());
          Access.Mode now = file(earlier).mode();
          Access.Mode allowed = allowed(wanted);
          return permissions.narrows(now, allowed)
              ? marked(piece, FileModes.within(allowed, now), wanted)
              : unchanged(earlier, wanted);
        });
  }

  /** An update closes a file that has been opened, so that is no reason to refuse one. */
  @Override
  public Optional<String> difference(Stat found, Piece piece, Purpose purpose) {
    if (piece.marks().isEmpty() || purpose == Purpose.REPLACE || purpose == Purpose.MOVE) {
      return Optional.empty();
    }
    FileStat file = (FileStat) found;
    return reading(
        piece.target(),
        () -> {
          if (ModeMark.isExceeded(piece, file)) {
            return Optional.of(
                "is open to more people than it was written for, with "
                    + ModeMark.describe(file.mode()));
          }
          return permissions.isExposed(file, ModeMark.closedFolders(piece))
              ? Optional.of(
                  "has "
                      + ModeMark.describe(file.mode())
                      + ", and the folder that protected it has been opened")
              : Optional.empty();
        });
  }

  @Override
  public void prepare(Put put) {
    Wanted wanted = put.wanted();
    change(
        () -> {
          if (put.replaces() != null && !file(put.replaces()).isUnchanged()) {
            throw ItemException.conflict(put.target());
          }
          makeFolder(wanted);
          if (wanted.isInPlace()) {
            return;
          }
          Access.Mode mode = allowed(wanted);
          // Someone may have closed the earlier copy, which an update must not undo.
          for (Sighting earlier : wanted.before()) {
            if (hasModes && earlier.found() != null && earlier.stat().size() >= 0) {
              mode = FileModes.within(mode, file(earlier).mode());
            }
          }
          Path path =
              put.body() instanceof StagingFolder.Draft draft ? draft.path() : linkOrCopy(put);
          Access.Mode initial =
              put.body() instanceof StagingFolder.Draft draft
                  ? staging.modeOf(draft)
                  : FileModes.of(path);
          setDate(path, wanted);
          unflushedDrafts.add(path);
          ready.put(put.target(), new Ready(path, permissions.set(path, initial, mode)));
        });
  }

  /** Stages an earlier file again, for a document that moves. */
  private Path linkOrCopy(Put put) throws IOException {
    FileStat source = file(put.source());
    if (!source.isUnchanged()) {
      throw ItemException.conflict(source.path().toString());
    }
    if (hasModes) {
      try {
        Path link = Files.createLink(staging.next(), source.path());
        linked.put(put.source().piece().target(), Path.of(put.target()));
        return link;
      } catch (FileSystemException | UnsupportedOperationException noLinksHere) {
        // It is copied.
      }
    }
    StagingFolder.Draft copy = staging.add(() -> Files.newInputStream(source.path()));
    if (!copy.digest().equals(put.piece().digest())) {
      throw ItemException.conflict(source.path().toString());
    }
    return copy.path();
  }

  @Override
  public Optional<Piece> put(Put put) {
    return writing(
        () -> {
          Path target = Path.of(put.target());
          if (put.replaces() != null && !file(put.replaces()).isUnchanged()) {
            return Optional.empty();
          }
          folders.drainChanged(unflushed);
          Ready file = ready.remove(put.target());
          if (file == null) {
            Access.Mode before = file(put.source()).mode();
            Access.Mode now = permissions.narrow(target, allowed(put.wanted()));
            setDate(target, put.wanted());
            unflushed.add(target);
            return Optional.of(
                now.equals(before)
                    ? unchanged(put.source(), put.wanted())
                    : marked(put.piece(), now, put.wanted()));
          }
          if (put.replaces() != null) {
            Files.move(file.path(), target, StandardCopyOption.ATOMIC_MOVE);
          } else {
            try {
              DurableWrites.create(target, file.path());
            } catch (FileAlreadyExistsException taken) {
              return Optional.empty();
            }
          }
          unflushed.add(parent(target));
          return Optional.of(
              hasModes ? marked(put.piece(), file.mode(), put.wanted()) : put.piece());
        });
  }

  /** An edited copy still holds its original's text, so it too closes when that does. */
  @Override
  public void keep(Wanted wanted, Piece piece) {
    Path file = Path.of(piece.target());
    Sighting earlier = wanted.earlier();
    if (earlier != null
        && earlier.piece().target().equals(piece.target())
        && (earlier.found() == null || earlier.stat().size() < 0)) {
      return;
    }
    change(
        () -> {
          makeFolder(wanted);
          folders.drainChanged(unflushed);
          if (piece.adopted()) {
            unflushed.add(file);
            unflushed.add(parent(file));
          } else if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            permissions.narrow(file, allowed(wanted));
            if (earlier != null && earlier.isIntact()) {
              setDate(file, wanted);
            }
          }
        });
  }

  /**
   * Linking a file changes its token. Whatever has been written to it since is in its new place
   * too.
   */
  @Override
  public boolean delete(String target, Stat seen) {
    Path file = Path.of(target);
    try {
      folders.forgetObstacles();
      Optional<Stat> now = stat(target);
      if (now.isEmpty()) {
        return true;
      }
      Path link = linked.remove(target);
      if (!now.get().equals(seen)
          && (link == null
              || FileStat.of(link).filter(((FileStat) now.get())::isLinkedTo).isEmpty())) {
        return false;
      }
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new ItemException(
          "unwritable-file",
          "Cannot remove %s (%s). Check its permissions."
              .formatted(target, DroverException.reason(e)),
          e);
    }
    tree.deleted(file);
    unflushed.add(parent(file));
    return true;
  }

  @Override
  public void vacated(String target) {
    folders.vacated(parent(Path.of(target)));
  }

  @Override
  public Piece recover(Piece intended, Stat found) {
    for (Path path = Path.of(intended.target());
        path != null && path.startsWith(tree.root());
        path = path.getParent()) {
      unflushed.add(path);
    }
    return intended.marks().isEmpty()
        ? intended
        : intended.withMarks(
            ModeMark.of(
                reading(intended.target(), ((FileStat) found)::mode),
                ModeMark.closedFolders(intended)));
  }

  @Override
  public void flush() {
    change(
        () -> {
          staging.flush(unflushedDrafts);
          unflushedDrafts.clear();
          DurableWrites.flush(unflushed);
          unflushed.clear();
        });
  }

  @Override
  public void keepFolder(String target, List<String> segments, Document folder) {
    change(
        () -> {
          folders.make(Path.of(target), segments, folder, permissions);
          folders.drainChanged(unflushed);
        });
  }

  @Override
  public void dropFolder(String target) throws IOException {
    folders.prune(Path.of(target));
  }

  @Override
  public void close() throws IOException {
    staging.close();
  }

  private void makeFolder(Wanted wanted) throws IOException {
    folders.make(
        parent(Path.of(wanted.target())), wanted.folders(), wanted.document(), permissions);
  }

  private Access.Mode allowed(Wanted wanted) throws IOException {
    return permissions.ofFile(wanted.document().access(), parent(Path.of(wanted.target())));
  }

  private Piece marked(Piece piece, Access.Mode mode, Wanted wanted) {
    return piece.withMarks(
        ModeMark.of(mode, permissions.closedFolders(wanted.document().access())));
  }

  /**
   * For a file whose mode stays. If it has been opened, no further than today's rules allow, it is
   * from now on held to that.
   */
  private Piece unchanged(Sighting seen, Wanted wanted) throws IOException {
    Piece piece = seen.piece();
    Optional<Access.Mode> written =
        ModeMark.isExceeded(piece, file(seen))
            ? Optional.of(file(seen).mode())
            : ModeMark.in(piece);
    return written.map(mode -> marked(piece, mode, wanted)).orElse(piece);
  }

  private static void setDate(Path file, Wanted wanted) throws IOException {
    Instant modified = wanted.document().modified();
    if (modified != null && !LinuxCalls.setModified(file, modified)) {
      // Java stores 1970 in place of an earlier time that has a fraction of a second.
      Files.setLastModifiedTime(
          file,
          FileTime.from(
              modified.isBefore(Instant.EPOCH)
                  ? modified.truncatedTo(ChronoUnit.SECONDS)
                  : modified));
    }
  }

  private static FileStat file(Sighting seen) {
    return (FileStat) seen.stat();
  }

  private static Path parent(Path file) {
    return requireNonNull(file.getParent());
  }

  private <T> T writing(IOSupplier<T> work) {
    try {
      return work.get();
    } catch (IOException | InvalidPathException e) {
      throw DurableWrites.failure(tree.root(), e);
    }
  }

  private void change(IORunnable work) {
    try {
      work.run();
    } catch (IOException | InvalidPathException e) {
      throw DurableWrites.failure(tree.root(), e);
    }
  }

  private static <T> T reading(String target, IOSupplier<T> work) {
    try {
      return work.get();
    } catch (IOException | InvalidPathException e) {
      throw new ItemException(
          "unreadable-file",
          "Cannot read %s (%s).".formatted(target, DroverException.reason(e)),
          e);
    }
  }
}
