package dev.drover.files.source;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Walks a tree depth first, through symbolic links. {@link Files#walkFileTree} does not tell a
 * file's inode or change time, so with it every file would be looked at twice.
 */
final class LocalWalk {
  /** Is told of each entry once. */
  interface Visitor {
    /** False to pass the folder over. Otherwise its entries follow, and then {@link #leave}. */
    boolean enter(Path folder, FileTime modified) throws IOException;

    /** The failure is what cut its listing short, if anything did. */
    void leave(Path folder, @Nullable IOException failure) throws IOException;

    void file(LocalFile file);

    /** A link that leads nowhere, or else a pipe, a socket or a device. */
    void other(Path path, boolean link);

    /** The failure is a {@link FileSystemLoopException} for a folder that lies within itself. */
    void failed(Path path, IOException failure) throws IOException;
  }

  private record Open(
      Path folder, Object identity, DirectoryStream<Path> stream, Iterator<Path> entries) {}

  private final Visitor visitor;
  private final Deque<Open> open = new ArrayDeque<>();

  private LocalWalk(Visitor visitor) {
    this.visitor = visitor;
  }

  static void walk(Path top, Visitor visitor) throws IOException {
    LocalWalk walk = new LocalWalk(visitor);
    try {
      walk.visitFolder(top);
      while (!walk.open.isEmpty()) {
        walk.advance();
      }
    } finally {
      walk.open.forEach(each -> IOUtils.closeQuietly(each.stream()));
    }
  }

  private void advance() throws IOException {
    Open current = open.element();
    IOException failure = null;
    Path next = null;
    try {
      next = current.entries().hasNext() ? current.entries().next() : null;
    } catch (DirectoryIteratorException e) {
      failure = e.getCause();
    }
    if (next != null) {
      visit(next);
    } else {
      open.pop().stream().close();
      visitor.leave(current.folder(), failure);
    }
  }

  private void visit(Path path) throws IOException {
    Map<String, Object> stat;
    try {
      stat = LocalFile.stat(path);
    } catch (IOException e) {
      if (Files.isSymbolicLink(path)) {
        visitor.other(path, true);
      } else {
        visitor.failed(path, e);
      }
      return;
    }
    if (Boolean.TRUE.equals(stat.get("isRegularFile"))) {
      visitor.file(new LocalFile(path, stat));
    } else {
      visitFolder(path);
    }
  }

  @SuppressWarnings("StreamResourceLeak") // It is closed when it leaves the stack.
  private void visitFolder(Path path) throws IOException {
    BasicFileAttributes attributes;
    try {
      attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isOther() && !attributes.isDirectory()) {
        visitor.other(path, false);
        return;
      }
      Object identity = attributes.fileKey() != null ? attributes.fileKey() : path.toRealPath();
      if (open.stream().anyMatch(above -> above.identity().equals(identity))) {
        throw new FileSystemLoopException(path.toString());
      }
      DirectoryStream<Path> stream = Files.newDirectoryStream(path);
      open.push(new Open(path, identity, stream, stream.iterator()));
    } catch (IOException e) {
      visitor.failed(path, e);
      return;
    }
    if (!visitor.enter(path, attributes.lastModifiedTime())) {
      open.pop().stream().close();
    }
  }
}
