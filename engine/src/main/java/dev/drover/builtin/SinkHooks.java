package dev.drover.builtin;

import dev.drover.api.Context;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Further things that a sink may tell the engine, by implementing this too. */
public interface SinkHooks {
  static SinkHooks of(Sink sink) {
    return sink instanceof SinkHooks hooks ? hooks : new SinkHooks() {};
  }

  /** True if it writes {@link Rows}. Any other sink fails a document that has them. */
  default boolean takesRows() {
    return false;
  }

  /** True if it stores all of a document's properties. */
  default boolean keepsMetadata() {
    return false;
  }

  /**
   * True if it rebuilds its location from one job's receipts, so that no other job may share it.
   */
  default boolean exclusive() {
    return false;
  }

  /**
   * True if {@link Sink#verify} compares with the source under today's options, so that a delivery
   * that is the same needs no redelivery.
   */
  default boolean verifiesAgainstSource() {
    return false;
  }

  /**
   * What the source has now and the target lacks, beyond its items. It is asked after each whole
   * listing, also one that only looks, and must write nothing.
   */
  default List<String> notCopied(Context context) throws IOException {
    return List.of();
  }

  /** For a plan: the rows behind a receipt of {@link Sink#rehearse}, if they are known. */
  default Optional<RowChanges> rowChanges(Receipt rehearsed) {
    return Optional.empty();
  }

  /** The rows that a table holds, if its receipts count only those that a sync has changed. */
  default Optional<Long> rowsHeld(String table, Context.Memory memory) {
    return Optional.empty();
  }
}
