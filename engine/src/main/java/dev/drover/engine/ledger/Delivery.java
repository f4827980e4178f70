package dev.drover.engine.ledger;

import dev.drover.api.Item;
import dev.drover.api.Receipt;
import org.jspecify.annotations.Nullable;

/**
 * A receipt or an intent, with what the ledger keeps beside it.
 *
 * @param versions the item's when it was written; null if it must be written again
 * @param run the run that wrote it
 * @param mark what is known to be wrong with it
 */
public record Delivery(
    Key key,
    @Nullable String parent,
    String name,
    Receipt receipt,
    @Nullable Versions versions,
    long run,
    @Nullable Mark mark) {

  /** One document of one item, in one sink. */
  public record Key(long item, long sink, String document) {}

  /** An item's two versions. */
  public record Versions(String content, String metadata) {
    public static Versions of(Item item) {
      return new Versions(item.contentVersion(), item.metadataVersion());
    }
  }

  /** The first three are verification's findings. */
  public enum Mark {
    DIFFERENT,
    MISSING,
    UNREADABLE,
    /** The write was cut off after part of it had arrived. */
    PARTIAL
  }

  public Delivery with(Receipt receipt) {
    return new Delivery(key, parent, name, receipt, versions, run, mark);
  }

  public Delivery partial() {
    return new Delivery(key, parent, name, receipt, null, run, Mark.PARTIAL);
  }
}
