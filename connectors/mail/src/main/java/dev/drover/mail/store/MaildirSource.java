package dev.drover.mail.store;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Document;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.Option;
import dev.drover.api.Source;
import dev.drover.api.VanishedException;
import dev.drover.mail.internal.Messages;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An item's data is its file's path below the Maildir, when it was listed. */
@Description("Reads a Maildir with its folders, flags and Dovecot's keywords.")
record MaildirSource(
    @Option("The Maildir: a directory with cur and new in it, or one that holds several such.")
        Path path)
    implements Source {

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context)
      throws IOException {
    if (!Files.isDirectory(path)) {
      throw new FatalException("There is no directory " + path + ". Check the source's path.");
    }
    if (!visit(path, new HashSet<>(), listing, context)) {
      throw new FatalException(
          path
              + " is not a Maildir: nothing under it has a cur or new directory. Give the directory"
              + " that holds them, or read .eml files with FileSource.");
    }
    return null;
  }

  /** False if there is surely no mail folder at or below the directory. */
  private boolean visit(Path directory, Set<Path> visited, Listing listing, Context context)
      throws IOException {
    try {
      if (!visited.add(directory.toRealPath())) {
        context.warn(directory + " is a link to a folder that is read under another name.");
        return false;
      }
      boolean isFolder = Files.isDirectory(directory.resolve("cur"));
      isFolder |= Files.isDirectory(directory.resolve("new")) && !holdsFolder(directory, "new");
      if (isFolder) {
        messages(new MaildirFolder(directory), listing, context);
      }
      boolean found = isFolder;
      for (Path child : Directories.children(directory)) {
        boolean own = child.endsWith("cur") || child.endsWith("new") || child.endsWith("tmp");
        if (Files.isDirectory(child) && !(isFolder && own)) {
          found |= visit(child, visited, listing, context);
        }
      }
      return found;
    } catch (FileSystemException e) {
      listing.failed(
          Item.of(relative(directory) + "/").withLabel(directory.toString()),
          Directories.unreadable(directory, e));
      return true;
    }
  }

  private static boolean holdsFolder(Path directory, String name) {
    return Files.isDirectory(directory.resolve(name).resolve("cur"));
  }

  private void messages(MaildirFolder folder, Listing listing, Context context) throws IOException {
    String name = relative(folder.directory());
    for (String holder : MaildirFolder.HOLDERS) {
      if (Files.notExists(folder.directory().resolve(holder))) {
        continue;
      }
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(folder.directory().resolve(holder))) {
        for (Path file : files) {
          context.checkStop();
          if (String.valueOf(file.getFileName()).startsWith(".") || Files.isDirectory(file)) {
            continue;
          }
          listing.add(
              Item.of(name + "/" + MaildirFolder.uniqueName(file))
                  .withLabel(relative(file))
                  .withVersions("", String.join(" ", folder.flags(file)))
                  .withSize(file.toFile().length())
                  .withGroup(Item.Group.of(name))
                  .withData(relative(file)));
        }
      } catch (DirectoryIteratorException e) {
        throw Objects.requireNonNull(e.getCause());
      }
    }
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) throws IOException {
    MaildirFolder folder = new MaildirFolder(path.resolve(items.get(0).group().name()));
    for (Item item : items) {
      if (item.data().isEmpty()) {
        reading.failed(item, Directories.listAgain(Path.of(item.label())));
        continue;
      }
      Path listed = path.resolve(item.data());
      Document message;
      try {
        Optional<Path> file = folder.find(listed);
        if (file.isEmpty()) {
          reading.vanished(item);
          continue;
        }
        message = message(item, folder, file.get());
      } catch (FileSystemException e) {
        reading.failed(item, Directories.unreadable(listed, e));
        continue;
      }
      reading.accept(item, message);
    }
  }

  private Document message(Item item, MaildirFolder folder, Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new FileSystemException(file.toString(), null, "not a regular file");
    }
    // What follows a comma is a server's note, such as the size.
    String name = MaildirFolder.uniqueName(file).split(",", 2)[0];
    return Messages.document(
            item.key(),
            name.endsWith(".eml") ? name : name + ".eml",
            folder.flags(file),
            attributes.lastModifiedTime().toInstant().truncatedTo(ChronoUnit.SECONDS))
        .withFolder(MaildirLayout.folder(path.relativize(folder.directory())))
        .withContent(
            Content.primary(
                Messages.TYPE, attributes.size(), Bytes.reopening(() -> open(folder, file))));
  }

  private static InputStream open(MaildirFolder folder, Path file) throws IOException {
    try {
      return Files.newInputStream(
          folder.find(file).orElseThrow(() -> new VanishedException(file + " was deleted.")));
    } catch (AccessDeniedException e) {
      throw Directories.unreadable(file, e);
    }
  }

  private String relative(Path entry) {
    return path.relativize(entry).toString().replace(File.separatorChar, '/');
  }
}
