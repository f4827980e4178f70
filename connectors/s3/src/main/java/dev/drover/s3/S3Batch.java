package dev.drover.s3;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.TransientException;
import dev.drover.api.Write;
import dev.drover.s3.Delivery.Piece;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Keeps each document's contents in a spool until its intent is stored, then uploads them. */
final class S3Batch implements Sink.Batch {
  private record Staged(Write write, Planner.Plan plan) {}

  private final Bucket bucket;
  private final ExistingKeys existing;
  private final Planner planner;
  private final Uploader uploader;
  private final Context context;
  private final Queue<Staged> staged = new ArrayDeque<>();

  S3Batch(S3Sink.Options options, Bucket bucket, ExistingKeys existing, Context context) {
    this.bucket = bucket;
    this.existing = existing;
    this.planner = new Planner(options, bucket, existing, context);
    this.uploader = new Uploader(options, bucket, context);
    this.context = context;
  }

  @Override
  public Receipt stage(Write write) throws IOException {
    Planner.Plan plan = planner.plan(write);
    staged.add(new Staged(write, plan));
    return plan.intent();
  }

  @Override
  public void publish() throws IOException {
    for (Staged next; (next = staged.poll()) != null; ) {
      context.checkStop();
      try {
        next.write().delivered(publish(next.plan()));
      } catch (ItemException e) {
        next.write().failed(e);
      }
    }
  }

  @Override
  public void close() {
    staged.clear();
  }

  private Receipt publish(Planner.Plan plan) throws IOException {
    Map<String, String> etags = new HashMap<>();
    try {
      for (Upload upload : plan.uploads()) {
        etags.put(upload.key(), send(upload));
      }
    } catch (ItemException e) {
      takeBack(plan, etags.keySet(), e);
      throw e;
    }
    List<Piece> pieces =
        plan.delivery().objects().stream()
            .map(piece -> piece.written(etags.getOrDefault(piece.key(), piece.etag())))
            .toList();
    return plan.delivery().settled(plan.intent(), pieces, false);
  }

  private String send(Upload upload) throws IOException {
    try {
      return uploader.send(upload);
    } catch (ItemException e) {
      if (!e.kind().equals(Failures.CHANGED) && !e.kind().equals(Failures.MISSING)) {
        throw e;
      }
    }
    Optional<Bucket.Head> head = bucket.head(upload.key());
    if (head.isPresent() && Audit.arrived(upload.piece(), context.runId(), head.get())) {
      return head.get().etag();
    }
    String url = bucket.place().url(upload.key());
    if (upload.replaces() != null) {
      throw ItemException.conflict(url);
    }
    existing.outdated();
    throw new TransientException("Someone else wrote " + url + " first. It was left as it is.");
  }

  /** A document that fails has no receipt, so nothing new may be left of it. */
  private void takeBack(Planner.Plan plan, Set<String> written, ItemException failure) {
    for (Upload upload : plan.uploads()) {
      boolean isNew =
          plan.delivery().replaced().stream().noneMatch(old -> old.key().equals(upload.key()));
      if (isNew && written.contains(upload.key())) {
        try {
          bucket.delete(upload.key());
        } catch (ItemException e) {
          failure.addSuppressed(e);
          context.warn(
              "Objects of documents that failed could not be deleted. A retry adopts them.");
        }
      }
    }
  }
}
