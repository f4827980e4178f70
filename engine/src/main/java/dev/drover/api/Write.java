package dev.drover.api;

import java.util.Optional;

/** One document on its way into one sink. */
public interface Write extends Claims {
  Document document();

  /**
   * What an earlier delivery of this document left. The sink updates it, and fails with {@link
   * ItemException#conflict} if it is not as the receipt says.
   */
  Optional<Receipt> previous();

  /** False when only metadata changed since {@link #previous}: then do not open the content. */
  boolean contentChanged();

  /** True when the user asked to restore {@link #previous}, whatever has become of it. */
  boolean repair();

  /**
   * Replaces its intent, for a sink that learns where it goes only while it stages a later document
   * of the batch.
   */
  void restate(Receipt intent);

  /**
   * During {@link Sink.Batch#publish}, the receipt of the last sink that the document passed before
   * this one. Empty if there is no such sink.
   *
   * @throws ItemException if that sink failed it
   */
  Optional<Receipt> upstream();

  /** Reports, during {@link Sink.Batch#publish}, that the write is durable. */
  void delivered(Receipt receipt);

  /** Reports, during {@link Sink.Batch#publish}, that the target refused it. */
  void failed(ItemException why);
}
