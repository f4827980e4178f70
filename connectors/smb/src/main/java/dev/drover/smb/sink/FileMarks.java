package dev.drover.smb.sink;

import dev.drover.api.Document;
import dev.drover.smb.share.Facts;
import dev.drover.store.PermissionMark;
import dev.drover.store.Piece;
import java.util.Map;
import java.util.Optional;

/** The times, attributes and permissions that a file was given, as its receipt keeps them. */
final class FileMarks {
  private static final String MODIFIED = "modified";

  private static final String OTHER_FACTS = "facts";

  /** Some file systems keep times in steps of two seconds. */
  private static final long COARSEST_TIME = 2 * Facts.TICKS_A_SECOND;

  private FileMarks() {}

  static Piece on(Piece bare, Document document, Protection protection) {
    Piece piece =
        bare.withMarks(
            Map.of(
                MODIFIED,
                Long.toString(Facts.ticks(document.modified())),
                OTHER_FACTS,
                Upload.created(document) + " " + Upload.attributes(document)));
    return protection.isInherited() ? piece : PermissionMark.on(piece, protection.entries());
  }

  /** False for a file that was adopted, which is held to no time and to no folder's permissions. */
  static boolean isDated(Piece piece) {
    return piece.marks().containsKey(MODIFIED);
  }

  static Optional<String> otherPermissions(Seen file, Piece piece) {
    return PermissionMark.of(piece)
        .flatMap(
            written ->
                PermissionMark.difference(
                    piece, Protection.readBack(file.access(), written, false)));
  }

  static Optional<String> otherDate(Seen file, Piece piece) {
    long modified = Long.parseLong(piece.marks().getOrDefault(MODIFIED, "0"));
    return modified != 0 && Math.abs(modified - file.facts().modified()) > COARSEST_TIME
        ? Optional.of("is dated " + Facts.instant(file.facts().modified()))
        : Optional.empty();
  }
}
