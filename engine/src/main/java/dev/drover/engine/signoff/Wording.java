package dev.drover.engine.signoff;

import static dev.drover.engine.ledger.RunSummary.Status.FAILED;

import dev.drover.engine.control.Formats;
import dev.drover.engine.ledger.FindingType;

/** What the verdict says about each type of finding. */
public final class Wording {
  private Wording() {}

  /** What one finding of the type is, as a heading. */
  public static String title(FindingType type) {
    return switch (type) {
      case NOT_DELIVERED -> "Not yet delivered";
      case HELD_BACK -> "Left pending by the last run";
      case NEW_FOLDER -> "Empty, and new at the source since the last run";
      case FAILED -> "Failed";
      case FAILED_EARLIER -> "Failed, and worth another try";
      case IN_DOUBT -> "In doubt";
      case LEFT_OPEN -> "Cut off while being written";
      case OLDER_RULES -> "Delivered under rules that have changed";
      case LEFT_OUT -> "Left out by today's rules, and still in the target";
      case LEFT_OUT_KEPT -> "Left out by today's rules, and not Drover's to remove";
      case LEFT_OUT_UNSURE -> "Left out by today's rules, and perhaps a last copy";
      case MISSING -> "Missing from the target";
      case LOST -> "Missing from the target, and not to be had again";
      case DIFFERENT -> "Not as Drover wrote it";
      case UNREADABLE -> "Unreadable in the target";
      case NOT_COPIED -> "Not copied";
      case DISCREPANCY -> "Reported by a step";
      case EMPTY_SOURCE -> "The source lists nothing";
      case UNFINISHED -> "The last run did not finish";
      case UNVERIFIED -> "Not read back since it was written";
      case NOT_LISTED -> "The source has not been listed whole under today's map";
      case GONE -> "Gone from the source, and kept in the target";
      case GONE_PART -> "No longer part of its item, and kept in the target";
      case VANISHED -> "Listed once, never delivered, and not listed now";
      case STRAY -> "In the target, and not written by this job";
      case REWRITTEN -> "Rewritten by the target, so that it lacks the SHA-256 of its original";
      case FLAGGED -> "Delivered with a warning";
      case WITHDRAWN -> "Withdrawn by hand";
      case SCHEMA_NOT_COPIED -> "Part of the schema that the map does not ask for";
    };
  }

  static String of(FindingType type, long count, String example) {
    String statement =
        switch (type) {
          case EMPTY_SOURCE, NOT_LISTED -> title(type);
          case UNFINISHED -> title(type) + " (" + example + ")";
          default ->
              title(type)
                  + ": "
                  + (count == 1
                      ? example
                      : Formats.count(count, noun(type)) + ", such as " + example);
        };
    return (statement + (statement.endsWith(".") ? " " : ". ") + advice(type)).strip();
  }

  private static String noun(FindingType type) {
    return switch (type) {
      case NOT_DELIVERED,
          HELD_BACK,
          FAILED,
          FAILED_EARLIER,
          IN_DOUBT,
          OLDER_RULES,
          GONE,
          VANISHED,
          FLAGGED ->
          "item";
      case NOT_COPIED, DISCREPANCY, SCHEMA_NOT_COPIED -> "finding";
      case NEW_FOLDER -> "folder";
      case STRAY -> "stray";
      default -> "document";
    };
  }

  private static String advice(FindingType type) {
    return switch (type) {
      case HELD_BACK -> "Mend the failure that paused its folder or table, then run again.";
      case FAILED -> "Mend the cause and retry, or accept the failure.";
      case IN_DOUBT -> "Look in the target, then settle it.";
      case LEFT_OUT_KEPT -> "Remove it yourself and sign off again, or accept it.";
      case LEFT_OUT_UNSURE -> "Withdraw it by its key, or accept it.";
      case LOST -> "Put it back from a backup, or accept the loss.";
      case DIFFERENT ->
          "If it is someone's work, accept it. Otherwise set it aside and replace it with the original, as verify --repair does.";
      case UNREADABLE -> "Give Drover access to it, or accept it.";
      case NOT_COPIED -> "Change the map to take it or to exclude it, or accept it.";
      case DISCREPANCY -> "Mend it and run again, or accept it.";
      case EMPTY_SOURCE ->
          "Check that it is mounted and that the map selects something, or accept it.";
      default -> "";
    };
  }
}
