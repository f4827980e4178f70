package dev.drover.s3;

import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Finding;
import dev.drover.api.ItemException;
import dev.drover.api.Receipt;
import dev.drover.api.Verdict;
import dev.drover.s3.Delivery.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares the bucket with an intent or a receipt. */
record Audit(Bucket bucket) {
  /** Whether an object is the one that a run set out to write. The store checked its bytes. */
  static boolean arrived(Piece piece, String runId, Bucket.Head head) {
    return head.size() == piece.digest().size()
        && Metadata.writtenBy(runId, head.metadata())
        && piece.metadataMatches(head);
  }

  Finding find(Receipt intent, Context context) {
    Delivery delivery = Delivery.of(intent);
    List<Piece> present = new ArrayList<>();
    int arrived = 0;
    int outstanding = 0;
    for (Piece piece : delivery.objects()) {
      if (!piece.etag().isEmpty()) {
        present.add(piece);
        continue;
      }
      abortUpload(piece, context);
      Optional<Bucket.Head> head =
          bucket.head(piece.key()).filter(found -> arrived(piece, delivery.run(), found));
      if (head.isPresent()) {
        arrived++;
        present.add(piece.written(head.get().etag()));
      } else {
        outstanding++;
        delivery.replaced().stream()
            .filter(old -> old.key().equals(piece.key()))
            .forEach(present::add);
      }
    }
    if (outstanding == 0) {
      return new Finding.Delivered(delivery.settled(intent, present, false));
    }
    return arrived == 0
        ? new Finding.Absent()
        : new Finding.Partial(delivery.settled(intent, present, true));
  }

  Verdict verify(Receipt receipt) throws IOException {
    Delivery delivery = Delivery.of(receipt);
    for (Piece piece : delivery.objects()) {
      Verdict verdict = verify(piece);
      if (verdict.state() != Verdict.State.SAME) {
        return verdict;
      }
    }
    return delivery.partial()
        ? Verdict.different("Not all of %s has been written.".formatted(receipt.target()))
        : Verdict.same();
  }

  void remove(Receipt receipt) throws IOException {
    List<String> keys = new ArrayList<>();
    for (Piece piece : Delivery.of(receipt).objects()) {
      Optional<Bucket.Head> head = piece.adopted() ? Optional.empty() : bucket.head(piece.key());
      if (head.isPresent()) {
        if (!piece.intact(head.get(), bucket)) {
          throw ItemException.conflict(bucket.place().url(piece.key()));
        }
        keys.add(0, piece.key());
      }
    }
    keys.forEach(bucket::delete);
  }

  private void abortUpload(Piece piece, Context context) {
    try {
      Uploader.abortAbandoned(piece, bucket, context.memory());
    } catch (ItemException e) {
      context.warn(e.getMessage() + " Its parts stay in the bucket until they are aborted.");
    }
  }

  private Verdict verify(Piece piece) throws IOException {
    String url = bucket.place().url(piece.key());
    Optional<Bucket.Download> found;
    try {
      found = bucket.get(piece.key());
    } catch (ItemException e) {
      return Verdict.unreadable(String.valueOf(e.getMessage()));
    }
    if (found.isEmpty()) {
      return Verdict.missing(url + " is gone.");
    }
    try (Bucket.Download download = found.get()) {
      if (!Digest.of(download.body()).equals(piece.digest())) {
        return Verdict.different(url + " has other content.");
      }
      return piece.metadataMatches(download.head())
          ? Verdict.same()
          : Verdict.different(url + " has other metadata.");
    }
  }
}
