package dev.drover.files.source;

import dev.drover.api.Context;
import dev.drover.api.DroverException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Source;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One listing of a {@link FileSource}. An item's key is its path below the source's folder. */
final class FolderWalk extends SimpleFileVisitor<Path> {
  /** Starts the key of a file whose name is not valid text: only a URI keeps its bytes. */
  static final String URI_KEY = "file:///";

  /** Items go out sorted, this many at a time, so that no folder is ever held whole. */
  private static final int SORTED_RUN = 1000;

  private final FileSource source;
  private final Source.Listing listing;
  private final Context context;
  private final Globs include;
  private final Globs exclude;
  private final List<Item> run = new ArrayList<>();

  FolderWalk(FileSource source, Source.Listing listing, Context context) {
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

  void run() throws IOException {
    Files.walkFileTree(
        source.directory(), Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, this);
    flush();
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    context.checkStop();
    if (folder.equals(source.directory())) {
      return FileVisitResult.CONTINUE;
    }
    if (leftOut(folder, relative(folder))) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    // The walk itself notices a loop only within the source's folder.
    if (Files.isSymbolicLink(folder)
        && source.directory().toRealPath().startsWith(folder.toRealPath())) {
      warnOfLoop(folder);
      return FileVisitResult.SKIP_SUBTREE;
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
    String relative = relative(path);
    // A link that leads nowhere may stand for a folder of files that are wanted.
    boolean wanted =
        source.include().isEmpty() || include.matches(relative) || attributes.isSymbolicLink();
    if (leftOut(path, relative) || !wanted) {
      return FileVisitResult.CONTINUE;
    }
    LocalFile file = new LocalFile(path, attributes);
    if (attributes.isSymbolicLink()) {
      // The walk shows a link as itself only if it could not follow it.
      listing.failed(item(path, relative), brokenLink(path));
    } else if (!attributes.isRegularFile()) {
      context.warn("Skipped " + path + ", a pipe, socket or device.");
    } else if (source.inPeriod(file.modified())) {
      run.add(item(path, relative).withVersions(file.version(), "").withSize(attributes.size()));
      if (run.size() == SORTED_RUN) {
        flush();
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
    if (path.equals(source.directory())) {
      throw failure;
    }
    String relative = relative(path);
    if (failure instanceof NoSuchFileException || leftOut(path, relative)) {
      return FileVisitResult.CONTINUE;
    }
    if (failure instanceof FileSystemLoopException) {
      warnOfLoop(path);
    } else if (Files.isDirectory(path)) {
      listing.failed(
          item(path, relative + "/"), unreadableFolder(path, DroverException.reason(failure)));
    } else {
      listing.failed(item(path, relative), LocalFile.unreadable(path, failure));
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
      throws IOException {
    return failure == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, failure);
  }

  private void warnOfLoop(Path link) {
    context.warn("Skipped " + link + ", a link to a folder above it.");
  }

  private boolean leftOut(Path path, String relative) {
    if (exclude.matches(relative)) {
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
