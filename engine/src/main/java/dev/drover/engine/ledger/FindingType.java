package dev.drover.engine.ledger;

/**
 * Everything that the ledger can hold against a job, or note about it. Several may share a kind.
 */
public enum FindingType {
  /** Listed, and some sink lacks it. */
  NOT_DELIVERED("notDelivered"),
  /** The same, although the last run took it and ended. */
  HELD_BACK("notDelivered"),
  /** An empty folder that the source has gained since the last run. */
  NEW_FOLDER("notDelivered"),
  FAILED("failed"),
  /** It failed under other rules, or once on a connection. */
  FAILED_EARLIER("failed"),
  IN_DOUBT("inDoubt"),
  /** A write that a killed run left open, of an item that is no longer listed. */
  LEFT_OPEN("inDoubt"),
  OLDER_RULES("olderRules"),
  /** Left out, and Drover's to remove. */
  LEFT_OUT("leftOut"),
  /** Left out, and adopted, edited or refused. */
  LEFT_OUT_KEPT("leftOut"),
  /** Left out or else a last copy. */
  LEFT_OUT_UNSURE("leftOut"),
  /** Missing, and the source has it. */
  MISSING("missing"),
  /** Missing, and it cannot be delivered again. */
  LOST("missing"),
  DIFFERENT("different"),
  UNREADABLE("unreadable"),
  NOT_COPIED("notCopied"),
  DISCREPANCY("discrepancy"),
  EMPTY_SOURCE("emptySource"),
  /** The last run did not get as far as finishing the targets. */
  UNFINISHED("unfinished"),
  /** Written since the targets were last read. */
  UNVERIFIED("unverified"),
  /** No whole listing under today's selection is the latest. */
  NOT_LISTED("notListed"),
  GONE("goneFromSource"),
  /** A part that its item has lost. */
  GONE_PART("goneFromSource"),
  /** Listed once, never delivered, and not listed now. */
  VANISHED("vanished"),
  STRAY("stray"),
  FLAGGED("flagged"),
  /** Its target holds other bytes than it was sent. */
  REWRITTEN("rewritten"),
  WITHDRAWN("withdrawn"),
  SCHEMA_NOT_COPIED("schemaNotCopied");
  private final String kind;

  FindingType(String kind) {
    this.kind = kind;
  }

  /** As sign-off names it. */
  public String kind() {
    return kind;
  }
}
