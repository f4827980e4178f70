package dev.drover.engine.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Digest;
import dev.drover.builtin.SinkHooks;
import dev.drover.engine.control.Formats;
import dev.drover.engine.ledger.Deliveries;
import dev.drover.engine.ledger.Evidence;
import dev.drover.engine.ledger.FindingType;
import dev.drover.engine.ledger.ItemQueries;
import dev.drover.engine.ledger.ItemRecord;
import dev.drover.engine.ledger.ItemState;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.ledger.Verification;
import dev.drover.engine.ledger.Verifications;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import dev.drover.engine.signoff.Judge;
import dev.drover.engine.signoff.SignOff;
import dev.drover.engine.signoff.Wording;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * All that the HTML report says about one job.
 *
 * @param manifest the SHA-256 of what {@code report --format sha256sum} writes; null if the job
 *     delivers no files
 * @param selected the items that the report was narrowed to
 */
public record Certificate(
    MigrationMap map,
    String source,
    String ledger,
    SignOff verdict,
    ItemQueries.Balance balance,
    List<Target> targets,
    @Nullable Verification verification,
    List<Section> exceptions,
    List<Section> notes,
    List<ItemRecord> selected,
    List<RunRecord> runs,
    List<String> remarks,
    String chart,
    @Nullable String manifest,
    Instant written) {
  static final int MOST_ROWS = 1000;
  private static final int MOST_RUNS = 200;

  /** One sink, what it holds, and what its verification proves. */
  public record Target(
      String label, String location, String holds, String proof, Map<String, Long> rowsByTable) {}

  /** The findings of one type, of which {@code rows} are the first. */
  public record Section(String title, String kind, long count, List<Evidence.Found> rows) {}

  static Certificate of(ReportedJob job, Set<String> states) throws IOException {
    Ledger ledger = job.engine().ledger();
    Evidence evidence = job.engine().evidence(job.map());
    List<Section> exceptions = new ArrayList<>();
    List<Section> notes = new ArrayList<>();
    for (FindingType type : FindingType.values()) {
      long count = evidence.count(type).total();
      if (count > 0 && type != FindingType.UNVERIFIED && type != FindingType.NOT_LISTED) {
        (Judge.blocks(type) ? exceptions : notes)
            .add(
                new Section(
                    Wording.title(type),
                    type.kind(),
                    count,
                    evidence.list(type).limit(MOST_ROWS).toList()));
      }
    }
    List<RunRecord> runs = ledger.runs().of(job.job(), MOST_RUNS);
    return new Certificate(
        job.map(),
        job.job().source(),
        ledger.location(),
        job.verdict(),
        job.items().balance(),
        job.sinks().entrySet().stream()
            .map(
                sink ->
                    target(
                        ledger,
                        job.job(),
                        sink.getKey(),
                        sink.getValue(),
                        job.items().missing(sink.getKey())))
            .toList(),
        evidence.history().verification().map(Verifications.Dated::result).orElse(null),
        exceptions,
        notes,
        states.isEmpty()
            ? List.of()
            : StreamSupport.stream(job.inStates(states).spliterator(), false)
                .limit(MOST_ROWS)
                .toList(),
        runs,
        runs.stream()
            .flatMap(run -> ledger.runs().notes(run.id()).stream())
            .map(Runs.Note::text)
            .distinct()
            .limit(MOST_RUNS)
            .toList(),
        runs.stream()
            .max(Comparator.comparingLong(run -> run.summary().delivered()))
            .flatMap(largest -> ThroughputChart.svg(ledger.runs().samples(largest.id())))
            .orElse(""),
        manifestHash(job),
        Instant.now());
  }

  private static Target target(Ledger ledger, Job job, long id, Step step, long missing) {
    Deliveries.Totals totals = ledger.receipts().totals(id);
    SinkHooks hooks = SinkHooks.of(step.sink());
    Map<String, Long> tables =
        new TreeMap<>(hooks.takesRows() ? ledger.receipts().rowsByTable(id) : Map.of());
    tables.replaceAll(
        (table, rows) -> hooks.rowsHeld(table, ledger.memoryOfSink(job, id)).orElse(rows));
    String holds =
        hooks.takesRows()
            ? Formats.count(tables.values().stream().mapToLong(Long::longValue).sum(), "row")
            : !step.sink().readsContent()
                ? Formats.count(totals.count()) + (totals.count() == 1 ? " entry" : " entries")
                : Formats.count(totals.count(), "document") + ", " + Formats.bytes(totals.bytes());
    return new Target(
        step.label(),
        step.sink().location(),
        missing == 0
            ? holds
            : "It was given %s. Missing now: %s".formatted(holds, Formats.count(missing)),
        step.sink().proof(),
        tables);
  }

  private static @Nullable String manifestHash(ReportedJob job) throws IOException {
    if (job.sinks().values().stream().noneMatch(step -> Manifest.isPath(step.sink().location()))) {
      return null;
    }
    MessageDigest hash = Digest.newSha256();
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                new DigestOutputStream(OutputStream.nullOutputStream(), hash), UTF_8))) {
      new Manifest(out, Set.of()).add(job);
    }
    return HexFormat.of().formatHex(hash.digest());
  }

  /** What an item's state means, for a reader who does not know Drover. */
  public static String meaning(ItemState state) {
    return switch (state) {
      case DELIVERED -> "Written by the last run that took it";
      case UNCHANGED -> "Written by an earlier run, and the same since";
      case FILTERED -> "Excluded by the rules, or withdrawn by hand";
      case VANISHED -> "Deleted at the source between listing and reading";
      case FAILED -> "Could not be delivered";
      case IN_DOUBT -> "May or may not have arrived";
      case PENDING -> "New or changed, and not yet read";
    };
  }
}
