package dev.drover.files.sink;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Claims;
import dev.drover.api.Context;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes folders as they are needed, and removes again only the empty ones that it made. */
final class Folders {
  private final Path root;
  private final Context.Memory memory;
  private final Set<Path> present = new HashSet<>();
  private final Set<Path> changed = new HashSet<>();

  Folders(Path root, Context.Memory memory) {
    this.root = root;
    this.memory = memory;
  }

  void make(Path folder) throws IOException {
    if (folder.equals(root) || present.contains(folder)) {
      return;
    }
    Path parent = requireNonNull(folder.getParent());
    make(parent);
    if (!Files.isDirectory(folder)) {
      memory.putIfAbsent(key(folder), "");
      Files.createDirectories(folder);
    }
    // Also if another thread made it, since that one may not have flushed it yet.
    changed.add(parent);
    present.add(folder);
  }

  /** The folders whose entries must be flushed. */
  Set<Path> changed() {
    return changed;
  }

  /** Deletes the files that an update has left behind, and gives up their names. */
  void discard(List<Piece> obsolete, Claims claims) throws IOException {
    for (Piece piece : obsolete) {
      if (!piece.adopted() && piece.isIntact()) {
        Files.delete(piece.path());
        Disk.flush(List.of(piece.folder()));
      }
    }
    if (!obsolete.isEmpty()) {
      claims.release(Tree.claimsOf(obsolete));
    }
  }

  /** Removes the folder, and its parents, as far as they are empty and Drover's own. */
  void prune(Path folder) throws IOException {
    if (!folder.equals(root) && memory.get(key(folder)).isPresent()) {
      try {
        Files.deleteIfExists(folder);
      } catch (DirectoryNotEmptyException e) {
        return;
      }
      memory.remove(key(folder));
      prune(requireNonNull(folder.getParent()));
    }
  }

  private String key(Path folder) {
    return "made " + root.relativize(folder);
  }
}
