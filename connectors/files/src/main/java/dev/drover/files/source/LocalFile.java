package dev.drover.files.source;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.ItemException;
import dev.drover.support.MimeTypes;
import dev.drover.support.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;

/** A regular file, as it was when it was looked at. One call to the system tells all of it. */
record LocalFile(Path path, Map<String, Object> stat) {
  private static final String UNIX =
      "unix:isRegularFile,isSymbolicLink,size,lastModifiedTime,ino,ctime,mode,gid";
  private static final String BASIC =
      "isRegularFile,isSymbolicLink,size,lastModifiedTime,creationTime";

  /** Follows symbolic links. */
  static LocalFile at(Path path) throws IOException {
    return of(path, stat(path));
  }

  static Map<String, Object> stat(Path path, LinkOption... options) throws IOException {
    return Files.readAttributes(path, OwnerOnly.hasModes(path) ? UNIX : BASIC, options);
  }

  static LocalFile of(Path path, Map<String, Object> stat) throws IOException {
    if (!Boolean.TRUE.equals(stat.get("isRegularFile"))) {
      throw new FileSystemException(path.toString(), null, "it is not a regular file");
    }
    return new LocalFile(path, stat);
  }

  static ItemException unreadable(Path path, IOException cause) {
    return new ItemException(
        "unreadable-file",
        "Cannot read %s: %s. Make it readable, then retry."
            .formatted(path, DroverException.reason(cause)),
        cause);
  }

  /**
   * Changes whenever the content may have, since no program can set an inode's change time back.
   * The engine then finds out by hashing it.
   */
  String version() {
    return size()
        + "@"
        + micros("lastModifiedTime")
        + " "
        + (stat.containsKey("ino")
            ? stat.get("ino") + "@" + micros("ctime")
            : stat.get("creationTime"));
  }

  long size() {
    return (long) requireNonNull(stat.get("size"));
  }

  long modifiedMicros() {
    return micros("lastModifiedTime");
  }

  private long micros(String name) {
    return time(name).to(TimeUnit.MICROSECONDS);
  }

  private FileTime time(String name) {
    return (FileTime) requireNonNull(stat.get(name));
  }

  Instant modified() {
    return time("lastModifiedTime").toInstant();
  }

  /** A document named as the file is, and filed as the file is below {@code root}, if it is. */
  Document document(String key, Path root, Supplier<DroverException> whenGone) {
    List<String> folder = new ArrayList<>();
    if (path.startsWith(root)) {
      for (int i = root.getNameCount(); i < path.getNameCount() - 1; i++) {
        folder.add(path.getName(i).toString());
      }
    }
    String name = String.valueOf(path.getFileName());

    return Document.of(key, name)
        .withFolder(folder)
        .withModified(modified())
        .withContent(Content.primary(MimeTypes.ofName(name), size(), bytes(whenGone)));
  }

  Bytes bytes(Supplier<DroverException> whenGone) {
    return Bytes.reopening(() -> open(whenGone));
  }

  private InputStream open(Supplier<DroverException> whenGone) throws IOException {
    try {
      return new ProxyInputStream(Files.newInputStream(path)) {
        @Override
        protected void afterRead(int count) throws IOException {
          if (count < 0) {
            requireUnchanged();
          }
        }
      };
    } catch (NoSuchFileException e) {
      throw whenGone.get();
    } catch (FileSystemException e) {
      throw unreadable(path, e);
    }
  }

  /** A copy of a file that is being written may be half old and half new. */
  private void requireUnchanged() throws IOException {
    if (!at(path).version().equals(version())) {
      throw new ItemException(
          "changed-while-read",
          path + " changed while it was being read. Retry when nothing is writing to it.");
    }
  }
}
