package dev.drover.files.sink;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.ItemException;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.TransientException;
import dev.drover.api.Write;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stages files, and then gives them their names: the bytes are on disk before any name is. */
public final class TreeBatch implements Sink.Batch {
  /** A staged file on its way to a piece's path. */
  private record Move(Path from, Piece to, boolean replaces) {}

  private record Staged(Write write, List<Piece> pieces, List<Move> moves, List<Piece> obsolete) {}

  private final Tree tree;
  private final Layout layout;
  private final Folders folders;
  private final Stage stage;
  private final List<Staged> staged = new ArrayList<>();
  private final Set<Path> changed = new HashSet<>();

  TreeBatch(Tree tree, Layout layout, Context context) {
    this.tree = tree;
    this.layout = layout;
    folders = new Folders(tree.root(), context.memory());
    stage = new Stage(tree.root(), context.jobId());
  }

  @Override
  public Receipt stage(Write write) {
    return stage(write, layout);
  }

  /** Stages a document that has a layout of its own. */
  public Receipt stage(Write write, Layout own) {
    try {
      return stage(write, new Placement(tree, own, write));
    } catch (IOException | InvalidPathException e) {
      throw Disk.failure(tree.root(), e);
    }
  }

  private Receipt stage(Write write, Placement placement) throws IOException {
    placement.requireUntouched();
    Instant modified = write.document().modified();
    Optional<List<Piece>> unchanged = placement.unchangedContents();
    List<Piece> copies = new ArrayList<>(unchanged.orElse(List.of()));
    for (Content content : unchanged.isPresent() ? List.<Content>of() : placement.contents()) {
      copies.add(stage.add(content.bytes(), modified));
    }
    List<Digest> digests = copies.stream().map(Piece::digest).toList();
    Placement.Candidate place = placement.choose(() -> digests);
    List<Piece> pieces = new ArrayList<>(placement.pieces(place, digests));
    List<Move> moves = new ArrayList<>();
    for (int index = 0; index < pieces.size(); index++) {
      Piece piece = pieces.get(index);
      Piece own = placement.own(piece.path()).orElse(null);
      if (own != null
          && (write.repair() ? piece.isIntact() : own.digest().equals(piece.digest()))) {
        pieces.set(index, own.adopted() ? piece.asAdopted() : piece);
      } else if (own == null && piece.isIntact()) {
        pieces.set(index, piece.asAdopted());
      } else if (index == copies.size()) {
        Bytes sidecar = Bytes.of(placement.sidecar(place, digests).orElseThrow());
        boolean outdated = placement.hasOutdatedSidecar(pieces);
        moves.add(new Move(stage.add(sidecar, modified).path(), piece, own != null || outdated));
        pieces.set(index, outdated ? piece.asAdopted() : piece);
      } else {
        Path copy = copies.get(index).path();
        Path from =
            unchanged.isPresent()
                ? stage.add(() -> Files.newInputStream(copy), modified).path()
                : copy;
        moves.add(new Move(from, piece, own != null));
      }
    }
    staged.add(new Staged(write, pieces, moves, TreeSink.obsolete(placement.before(), pieces)));
    return Receipts.intent(pieces, placement.before());
  }

  @Override
  public void publish() {
    try {
      tree.volume()
          .flush(staged.stream().flatMap(each -> each.moves().stream()).map(Move::from).toList());
      List<Staged> named = new ArrayList<>();
      TransientException overtaken = null;
      for (Staged each : staged) {
        try {
          name(each);
          named.add(each);
        } catch (ItemException e) {
          each.write().failed(e);
        } catch (TransientException e) {
          overtaken = e;
        }
      }
      changed.addAll(folders.changed());
      Disk.flush(changed);
      for (Staged each : named) {
        folders.discard(each.obsolete(), each.write());
        each.obsolete().forEach(piece -> tree.vacated().add(piece.folder()));
        each.write().delivered(Receipts.receipt(each.pieces()));
      }
      if (overtaken != null) {
        throw overtaken;
      }
    } catch (IOException e) {
      throw Disk.failure(tree.root(), e);
    }
  }

  private void name(Staged document) {
    try {
      for (Move move : document.moves()) {
        folders.make(move.to().folder());
        if (move.replaces()) {
          Files.move(move.from(), move.to().path(), StandardCopyOption.ATOMIC_MOVE);
        } else {
          create(move);
        }
      }
      Instant modified = document.write().document().modified();
      for (Piece piece : document.pieces()) {
        changed.add(piece.folder());
        if (piece.adopted()) {
          changed.add(piece.path());
        } else if (modified != null && document.write().previous().isPresent()) {
          Files.setLastModifiedTime(piece.path(), FileTime.from(modified));
        }
      }
    } catch (IOException e) {
      throw Disk.failure(tree.root(), e);
    }
  }

  /** A hard link, unlike a rename, refuses to replace what another program has just put there. */
  private void create(Move move) throws IOException {
    Path target = move.to().path();
    try {
      try {
        Files.createLink(target, move.from());
      } catch (FileAlreadyExistsException taken) {
        throw taken;
      } catch (FileSystemException | UnsupportedOperationException noLinksHere) {
        Files.move(move.from(), target);
        changed.add(target);
      }
    } catch (FileAlreadyExistsException taken) {
      if (!move.to().isIntact()) {
        throw new TransientException(
            target + " was taken by another program while Drover was writing it.", taken);
      }
    }
  }

  @Override
  public void close() throws IOException {
    stage.close();
  }
}
