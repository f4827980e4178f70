package dev.drover.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.Access;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Source;
import dev.drover.builtin.RunContext;
import dev.drover.files.system.FileModes;
import dev.drover.support.Globs;
import dev.drover.support.OwnerOnly;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One listing of a {@link FileSource}. An item's key is its path below the source's folder. */
final class FolderWalk implements LocalWalk.Visitor {
  /** Starts the key of a file whose name is not valid text: only a URI keeps its bytes. */
  static final String URI_KEY = "file:///";

  /** Items go out sorted, this many at a time, so that no folder is ever held whole. */
  private static final int SORTED_RUN = 1000;

  private final FileSource source;
  private final Predicate<Path> skipped;
  private final Source.Listing listing;
  private final Context context;
  private final Globs include;
  private final Globs exclude;
  private final List<Item> run = new ArrayList<>();
  private final SourceAccess places;
  private final Deque<Open> open = new ArrayDeque<>();
  private final FileTime started = FileTime.from(Instant.now());
  private boolean steady = true;

  /** A folder that is being walked. */
  private static final class Open {
    final Path real;

    /** Starts the keys of its files. */
    final String prefix;

    final FileTime modified;

    /** Changes with the permissions of it and of those above it, which its files' copies follow. */
    final int access;

    /** Tells the files that are part of another's document. */
    final Predicate<Path> companions;

    boolean empty = true;

    Open(Path real, String prefix, FileTime modified, int access, Predicate<Path> companions) {
      this.companions = companions;
      this.real = real;
      this.prefix = prefix;
      this.modified = modified;
      this.access = access;
    }
  }

  FolderWalk(FileSource source, Predicate<Path> skipped, Source.Listing listing, Context context)
      throws IOException {
    this.skipped = skipped;
    places = source.places(context);
    this.source = source;
    this.listing = listing;
    this.context = context;
    this.include = new Globs(source.include());
    this.exclude = new Globs(source.exclude());
  }

  static ItemException unreadableFolder(Path folder, String reason) {
    return new ItemException(
        "unreadable-folder",
        "The files in %s were not listed: %s. Make it readable or exclude it, then run the map again."
            .formatted(folder, reason));
  }

  static ItemException brokenLink(Path link) {
    return new ItemException(
        "broken-link",
        link + " is a symbolic link that leads nowhere. Mend it, or exclude it from the source.");
  }

  /** False if a folder changed meanwhile. */
  boolean run() throws IOException {
    LocalWalk.walk(source.directory(), this);
    flush();
    return steady;
  }

  @Override
  public boolean enter(Path folder, FileTime modified) throws IOException {
    context.checkStop();
    try {
      return descend(folder, modified);
    } catch (IOException e) {
      failed(folder, e);
      return false;
    }
  }

  private boolean descend(Path folder, FileTime modified) throws IOException {
    boolean top = open.isEmpty();
    Path real = top ? folder.toRealPath() : note(folder);
    if (!top) {
      String relative = relative(folder);
      if (leftOut(folder, relative) || isOwnState(folder, real)) {
        return false;
      }
      // The walk itself notices a loop only within the source's folder.
      if (open.getLast().real.startsWith(real)) {
        warnOfLoop(folder);
        return false;
      }
      if (!isAllowed(folder, real, relative + "/")) {
        return false;
      }
    }
    Access.Mode mode = FileModes.of(real);
    int above = top ? 0 : open.element().access;
    open.push(
        new Open(
            real,
            top ? "" : relative(folder) + "/",
            modified,
            FileModes.isOpen(mode)
                ? above
                : Objects.hash(above, mode.bits(), mode.group(), mode.acl()),
            source.sidecar().companionsIn(folder, places, context)));
    return true;
  }

  /** Notes an entry of the folder in hand, and gives its real path. */
  private Path note(Path entry) throws IOException {
    open.element().empty = false;
    return Files.isSymbolicLink(entry) || !OwnerOnly.hasModes(entry)
        ? entry.toRealPath()
        : open.element().real.resolve(requireNonNull(entry.getFileName()));
  }

  private boolean isOwnState(Path path, Path real) {
    boolean own = places.isOwnState(real);
    if (own) {
      RunContext.of(context).inform("Left out " + path + ", which is Drover's own state.");
    }
    return own;
  }

  private boolean isAllowed(Path path, Path real, String key) {
    try {
      places.requireInside(path, real);
      return true;
    } catch (ItemException e) {
      listing.failed(item(path, key), e);
      return false;
    }
  }

  @Override
  public void file(LocalFile file) {
    String relative = open.element().prefix + file.path().getFileName();
    if (isWanted(file.path(), relative, false) && source.inPeriod(file.modified())) {
      list(file, relative);
    }
  }

  @Override
  public void other(Path path, boolean link) {
    String relative = relative(path);
    // A link that leads nowhere may stand for a folder of files that are wanted.
    if (!isWanted(path, relative, link)) {
      return;
    }
    if (link) {
      listing.failed(item(path, relative), brokenLink(path));
    } else {
      context.warn("Skipped " + path + ", a pipe, socket or device.");
    }
  }

  private boolean isWanted(Path path, String relative, boolean included) {
    open.element().empty = false;
    return !leftOut(path, relative)
        && (included || source.include().isEmpty() || include.matches(relative))
        && !open.element().companions.test(path);
  }

  /** Where a link to a file leads is checked when it is read. */
  private void list(LocalFile file, String relative) {
    Open folder = open.element();
    if (!isOwnState(file.path(), folder.real.resolve(requireNonNull(file.path().getFileName())))) {
      String metadata = file.modifiedMicros() + " " + folder.access;
      String content = file.version();
      if (source.sidecar() != MetadataFormat.NONE) {
        metadata += versions(source.sidecar().describing(file.path()).stream().toList());
        content += versions(source.sidecar().furtherContents(file.path(), places));
      }
      run.add(item(file.path(), relative).withVersions(content, metadata).withSize(file.size()));
      if (run.size() == SORTED_RUN) {
        flush();
      }
    }
  }

  @Override
  public void failed(Path path, IOException failure) throws IOException {
    if (path.equals(source.directory())) {
      throw failure;
    }
    String relative = relative(path);
    open.element().empty = false;
    steady &= !(failure instanceof NoSuchFileException);
    if (failure instanceof NoSuchFileException || leftOut(path, relative)) {
      return;
    }
    if (failure instanceof FileSystemLoopException) {
      warnOfLoop(path);
    } else if (Files.isDirectory(path)) {
      listing.failed(
          item(path, relative + "/"), unreadableFolder(path, DroverException.reason(failure)));
    } else {
      listing.failed(item(path, relative), LocalFile.unreadable(path, failure));
    }
  }

  @Override
  public void leave(Path folder, @Nullable IOException failure) throws IOException {
    Open done = open.pop();
    if (failure != null) {
      failed(folder, failure);
      return;
    }
    try {
      FileTime modified = Files.getLastModifiedTime(folder);
      steady &=
          modified.equals(done.modified)
              && (modified.compareTo(started) < 0 || modified.toInstant().isAfter(Instant.now()));
      if (done.empty && !open.isEmpty() && source.takesAll()) {
        // Asked afresh, so that a million empty folders take no more memory than one.
        Access access = source.places(context).ofFolder(folder, source.directory());
        listing.emptyFolder(
            Document.of("", "")
                .withFolder(List.of(relative(folder).split("/", -1)))
                .withAccess(access));
      }
    } catch (IOException e) {
      failed(folder, e);
    }
  }

  private static String versions(List<Path> files) {
    List<String> versions = new ArrayList<>();
    for (Path file : files) {
      try {
        versions.add(LocalFile.at(file).version());
      } catch (IOException e) {
        // Reading the item fails it, with the reason.
        versions.add("unreadable");
      }
    }
    return files.isEmpty()
        ? ""
        : " " + Digest.of(versions.toString().getBytes(UTF_8)).sha256().substring(0, 24);
  }

  private void warnOfLoop(Path link) {
    context.warn("Skipped " + link + ", a link to a folder above it.");
  }

  private boolean leftOut(Path path, String relative) {
    if (exclude.matches(relative) || skipped.test(path)) {
      return true;
    }
    if (!source.followLinks() && Files.isSymbolicLink(path)) {
      context.warn("Skipped symbolic links, because followLinks is off.");
      return true;
    }
    return false;
  }

  private String relative(Path path) {
    return path.subpath(source.directory().getNameCount(), path.getNameCount())
        .toString()
        .replace(File.separatorChar, '/');
  }

  private Item item(Path path, String relative) {
    if (relative.indexOf('\uFFFD') < 0) {
      return Item.of(relative);
    }
    context.warn(
        "Some file names are not valid in this system's encoding. Those files are delivered with"
            + " \uFFFD for each such byte, and their keys spell the bytes out.");
    return Item.of(path.toUri().toString());
  }

  private void flush() {
    run.sort(Comparator.comparing(Item::key));
    run.forEach(listing::add);
    run.clear();
    context.checkStop();
  }
}
