package dev.drover.engine.ledger;

import dev.drover.store.Receipts;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The SQL that finds each {@link FindingType}. Every query has the same columns, so that counting,
 * listing and accepting are each written once. Only numbers and hashes are written into them.
 */
final class FindingQueries {
  static final String FAILURE = "i.cause || ' ' || i.content_version || ' ' || i.metadata_version";
  private static final String VERSIONS = "i.content_version || ' ' || i.metadata_version";
  private static final String FOUND = "coalesce(r.finding, '')";
  private static final String HAS_COPIES = "EXISTS (SELECT 1 FROM receipts r WHERE r.item = i.id)";
  private final long job;
  private final TodaysRules today;
  private final JobHistory history;
  private final String sinks;
  private final String listed;

  FindingQueries(Job job, TodaysRules today, JobHistory history) {
    this.job = job.id();
    this.today = today;
    this.history = history;
    sinks = Ids.bracketed(today.sinks());
    listed = "i.listed_run >= " + history.listing();
  }

  /** Gives item, sink, document, label, target, detail, evidence and amount. */
  String of(FindingType type) {
    return switch (type) {
      case NOT_DELIVERED -> items(undelivered() + " AND NOT " + heldBack(), "''", VERSIONS);
      case HELD_BACK ->
          items(
              history.endedRun() == 0 ? "1 = 0" : undelivered() + " AND " + heldBack(),
              "coalesce(i.error, '')",
              VERSIONS);
      case FAILED -> items(failed() + " AND NOT " + worthRetrying(), "i.error", FAILURE);
      case FAILED_EARLIER -> items(failed() + " AND " + worthRetrying(), "i.error", FAILURE);
      case IN_DOUBT -> items("i.cause IS NOT NULL AND i.state = 'inDoubt'", "i.error", FAILURE);
      case LEFT_OPEN ->
          select(
                  "r.item",
                  "r.sink",
                  "r.document",
                  "i.label",
                  "r.target",
                  "''",
                  "CAST(r.run AS TEXT)",
                  "1")
              + " FROM intents r CROSS JOIN items i WHERE i.id = r.item AND i.job = "
              + job
              + " AND i.state <> 'inDoubt' AND (NOT "
              + listed
              + " OR r.sink NOT IN "
              + sinks
              + ")";
      case OLDER_RULES ->
          items(
              listed
                  + " AND i.state NOT IN ('failed', 'inDoubt', 'vanished') AND "
                  + stamped(stamp -> stamp.isOlderThan(today.stamp())),
              "''",
              VERSIONS + " || ' " + today.ofSinks() + "'");
      case LEFT_OUT -> leftOut(isSure() + " AND " + isRemovable(), "''");
      case LEFT_OUT_KEPT ->
          leftOut(
              isSure() + " AND NOT " + isRemovable(),
              "coalesce(r.refusal, r.finding, 'Drover cannot prove that it created this.')");
      case LEFT_OUT_UNSURE ->
          leftOut("NOT " + isSure(), "'Drover cannot tell whether the source still has this.'");
      case MISSING ->
          marked("r.verdict = 'missing' AND NOT " + isLeftOut() + " AND " + isRestorable());
      case LOST ->
          marked("r.verdict = 'missing' AND NOT " + isLeftOut() + " AND NOT " + isRestorable());
      case DIFFERENT ->
          marked("(r.verdict = 'different' OR r.verdict = 'partial' AND NOT " + listed + ")");
      case UNREADABLE -> marked("r.verdict = 'unreadable'");
      case NOT_COPIED, DISCREPANCY, SCHEMA_NOT_COPIED -> said(type.kind());
      case NEW_FOLDER -> said("newFolder");
      case EMPTY_SOURCE ->
          run(history.listing() != 0 && history.listed() == 0 ? history.listing() : 0, "''");
      case UNFINISHED -> run(history.unfinished(), "CAST(id AS TEXT)");
      case UNVERIFIED -> receipts("r.sink IN " + sinks, unverified(), "''");
      case NOT_LISTED ->
          select("0", "0", "''", "source", "''", "''", "''", "1")
              + " FROM jobs WHERE id = "
              + (history.listingIsCurrent() ? 0 : job);
      case GONE -> items(isGone() + " AND " + HAS_COPIES, "''", "''");
      case GONE_PART ->
          receipts(
              "r.left_out IS NOT NULL AND r.sink IN " + allSinks(),
              "r.left_out = 'lost' AND NOT " + isGone(),
              "'Its item no longer has it.'");
      case VANISHED ->
          items(
              "(NOT "
                  + listed
                  + " AND (i.state IN ('failed', 'pending', 'vanished')) OR "
                  + listed
                  + " AND i.state = 'vanished' AND i.run <= "
                  + history.listing()
                  + ") AND NOT "
                  + HAS_COPIES
                  + " AND coalesce(i.presence, '') <> 'present' AND i.id NOT IN (SELECT item FROM withdrawals)",
              "coalesce(i.error, '')",
              "''");
      case STRAY ->
          select("0", "sink", "''", "''", "text", "''", "''", "amount")
              + " FROM findings WHERE job = "
              + job
              + " AND kind = 'stray'";
      case REWRITTEN ->
          receipts(
              "r.sink IN " + sinks, "r.detail LIKE '%" + Receipts.REWRITTEN + "%'", "r.detail");
      case FLAGGED -> items(listed + " AND i.warning IS NOT NULL", "i.warning", "''");
      case WITHDRAWN ->
          select(
                  "w.item",
                  "0",
                  "w.document",
                  "w.document",
                  "''",
                  "w.reason || ' (' || w.person || ')'",
                  "''",
                  "1")
              + " FROM withdrawals w WHERE w.job = "
              + job;
    };
  }

  /**
   * The deliveries of items that the source has confirmed gone, and of parts that items have lost.
   */
  String goneDeliveries() {
    return receipts(
        "r.sink IN " + allSinks(),
        "(NOT " + listed + " AND i.presence = 'gone' OR r.left_out = 'lost')",
        "''");
  }

  /**
   * Those of some items' deliveries that the source may not be able to give again. A changed item
   * takes its copy's place only if it is still that document, and has content: an index or a query
   * goes on listing a file that has been deleted.
   */
  String lastCopies(List<Long> items) {
    String unlisted =
        "NOT "
            + listed
            + " AND (coalesce(i.presence, '') <> 'present' OR "
            + JobFacts.HAS_RETURNED
            + ")";
    String notSucceeded =
        String.join(
            " OR ",
            "r.document <> i.key",
            "i.state IN ('failed', 'inDoubt')",
            "i.size <= 0",
            JobFacts.HAS_RETURNED,
            JobFacts.HAS_MOVED);
    return receipts(
        "r.item IN " + Ids.bracketed(items),
        "(%s OR coalesce(r.left_out, '') IN ('lost', 'unsure') OR %s OR r.source_version <> i.content_version AND (%s))"
            .formatted(isGone(), unlisted, notSucceeded),
        "''");
  }

  private String undelivered() {
    return listed
        + " AND (i.state = 'pending' OR i.state = 'vanished' AND i.run > "
        + history.listing()
        + " OR i.state = 'filtered' AND coalesce(i.filtered_under, '') <> '"
        + today.ofSinks()
        + "' OR i.state IN ('delivered', 'unchanged') AND (i.done IS NULL OR "
        + stamped(stamp -> stamp.lacksAnyOf(today.stamp()))
        + "))";
  }

  private String heldBack() {
    return "(i.state = 'pending' AND i.run = "
        + history.endedRun()
        + " AND i.id NOT IN (SELECT item FROM withdrawals))";
  }

  private String failed() {
    return "i.cause IS NOT NULL AND i.state = 'failed' AND " + listed;
  }

  private String worthRetrying() {
    return "(i.attempts > 0 AND (i.cause = 'connection' AND i.attempts = 1 OR i.run NOT IN (SELECT id FROM runs WHERE job = "
        + job
        + " AND (rules = '"
        + today.ofSinks()
        + "' OR mode = 'survey'))))";
  }

  /** An empty listing proves nothing, and has a reservation of its own. */
  private String isGone() {
    return "(NOT "
        + listed
        + " AND (coalesce(i.presence, '') = 'gone' OR "
        + history.listed()
        + " = 0) OR "
        + listed
        + " AND i.state = 'vanished')";
  }

  /** A mark on a receipt holds only while its item has been through today's rules. */
  private String isLeftOut() {
    String current =
        "(i.state = 'failed' OR coalesce(i.filtered_under, '') = '"
            + today.ofSinks()
            + "' OR "
            + stamped(
                stamp -> !stamp.lacksAnyOf(today.stamp()) && !stamp.isOlderThan(today.stamp()))
            + ")";
    return "(coalesce(r.left_out, '') <> 'lost' AND NOT "
        + isGone()
        + " AND (NOT "
        + listed
        + " OR r.sink NOT IN "
        + sinks
        + " OR r.left_out IS NOT NULL AND "
        + current
        + "))";
  }

  /** Whether the source is known to have the document, so that the delivery is no last copy. */
  private String isSure() {
    return "(("
        + listed
        + " AND i.state NOT IN ('failed', 'inDoubt') OR coalesce(i.presence, '') = 'present')"
        + " AND (r.document = i.key OR r.source_version = i.content_version OR coalesce(r.left_out, '') = 'dropped' AND i.state <> 'pending')"
        + " AND ("
        + listed
        + " AND r.source_version = i.content_version OR NOT "
        + JobFacts.HAS_RETURNED
        + "))";
  }

  private String isRemovable() {
    return "(r.refusal IS NULL AND (coalesce(r.verdict, '') = 'missing' OR coalesce(r.verdict, '') IN ('', 'partial')"
        + " AND (r.created <> 0 OR r.effect <> 'created' AND r.run <= "
        + history.takenOverUpTo()
        + ")))";
  }

  private String isRestorable() {
    return "("
        + listed
        + " AND r.left_out IS NULL AND i.state NOT IN ('vanished', 'inDoubt') AND NOT (i.state = 'failed' AND (i.attempts = 0 OR i.run IN"
        + " (SELECT id FROM runs WHERE job = "
        + job
        + " AND mode IN ('restore', 'repair') AND rules = '"
        + today.ofSinks()
        + "'))))";
  }

  private String unverified() {
    return history
        .verification()
        .map(
            last ->
                "(r.touched > "
                    + last.afterRun()
                    + " OR r.sink NOT IN "
                    + Ids.bracketed(last.sinks())
                    + ")")
        .orElse("1 = 1");
  }

  private String stamped(Predicate<RuleStamp> wanted) {
    String stamps =
        history.stamps().stream()
            .filter(wanted)
            .map(stamp -> "'" + stamp + "'")
            .collect(Collectors.joining(", "));
    return stamps.isEmpty() ? "1 = 0" : "coalesce(i.done, '-') IN (" + stamps + ")";
  }

  private String allSinks() {
    return "(SELECT id FROM sinks WHERE job = " + job + ")";
  }

  /** Three narrow searches, since hardly any receipt is left out. */
  private String leftOut(String condition, String detail) {
    String wanted = isLeftOut() + " AND " + condition;
    return receipts(
            "r.left_out IS NOT NULL AND r.sink IN " + sinks, listed + " AND " + wanted, detail)
        + " UNION ALL "
        + receipts(
            "r.sink IN (SELECT id FROM sinks WHERE job = " + job + " AND id NOT IN " + sinks + ")",
            listed + " AND " + wanted,
            detail)
        + " UNION ALL "
        + receiptColumns(detail)
        + " FROM items i CROSS JOIN receipts r WHERE i.job = "
        + job
        + " AND NOT "
        + listed
        + " AND r.item = i.id AND "
        + wanted;
  }

  /** In a sink that has left the map, only what is left out counts. */
  private String marked(String condition) {
    return receipts(
        "r.verdict IS NOT NULL AND r.sink IN " + allSinks(),
        condition + " AND (r.sink IN " + sinks + " OR " + isLeftOut() + ")",
        FOUND);
  }

  private String said(String kind) {
    return select(
            "f.item",
            "f.sink",
            "''",
            "coalesce(i.label, '')",
            "''",
            "f.text",
            "f.text || coalesce(' ' || " + VERSIONS + ", '')",
            "1")
        + " FROM findings f LEFT JOIN items i ON i.id = f.item WHERE f.job = "
        + job
        + " AND f.kind = '"
        + kind
        + "' AND (f.sink = 0 OR f.sink IN "
        + sinks
        + ")"
        + " AND (f.item = 0 OR "
        + listed
        + " AND i.state <> 'filtered')";
  }

  private String items(String condition, String detail, String evidence) {
    return select("i.id", "0", "''", "i.label", "''", detail, evidence, "1")
        + " FROM items i WHERE i.job = "
        + job
        + " AND "
        + condition;
  }

  private String receipts(String ofReceipt, String condition, String detail) {
    return receiptColumns(detail)
        + " FROM receipts r CROSS JOIN items i WHERE "
        + ofReceipt
        + " AND i.id = r.item AND "
        + condition;
  }

  private static String receiptColumns(String detail) {
    return select(
        "r.item",
        "r.sink",
        "r.document",
        "i.label",
        "r.target",
        detail,
        "coalesce(r.sha256, '') || ' ' || " + FOUND,
        "1");
  }

  private static String run(long id, String evidence) {
    return select("0", "0", "''", "name", "''", "coalesce(error, '')", evidence, "1")
        + " FROM runs WHERE id = "
        + id;
  }

  private static String select(Object... columns) {
    return "SELECT %s AS item, %s AS sink, %s AS document, %s AS label, %s AS target, %s AS detail, %s AS evidence, %s AS amount"
        .formatted(columns);
  }
}
