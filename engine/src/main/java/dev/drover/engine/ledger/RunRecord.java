package dev.drover.engine.ledger;

import java.time.Instant;
import java.util.Map;

/**
 * All that the ledger holds about a run itself.
 *
 * @param mode {@code run}, {@code retry} or {@code repair}
 * @param interrupted whether its process died before it could record an end
 * @param plannedBytes the listed size of the items that need reading
 * @param settledBytes the part of that which has been read
 * @param timings JSON: by activity, the seconds that threads spent and the documents it saw
 */
public record RunRecord(
    long id,
    Job job,
    String mode,
    Instant started,
    String mapSha256,
    Map<String, Object> parameters,
    boolean listedAll,
    boolean interrupted,
    long plannedBytes,
    long settledBytes,
    String timings,
    RunSummary summary) {

  /**
   * How much of the reading is done, from 0 to 1: by size if the listing gave sizes, else by items.
   */
  public double done() {
    long toRead = summary.listed() - summary.unchanged();
    return Math.min(
        1,
        plannedBytes > 0
            ? (double) settledBytes / plannedBytes
            : (double) (toRead - summary.pending()) / Math.max(1, toRead));
  }
}
