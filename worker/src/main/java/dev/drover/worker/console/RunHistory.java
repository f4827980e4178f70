package dev.drover.worker.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.api.Secret;
import dev.drover.engine.control.Timings;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.pool.PooledRun;
import dev.drover.engine.report.ReportedJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks runs up: those in the ledger, whoever ran them, and this worker's dry runs. */
public final class RunHistory {
  private static final int LONGEST_LOG_TAIL = 32 << 10;

  private final Engine engine;
  private final Engine reader;
  private final ActiveRuns activeRuns;
  private final ServedMapLoader loader;

  /** Pages ask for a run every second or two, and loading its map may read a large lookup table. */
  private final Cache<Long, Optional<MigrationMap>> mapsOfRuns =
      Caffeine.newBuilder().maximumSize(8).expireAfterWrite(Duration.ofSeconds(30)).build();

  RunHistory(Engine engine, Engine reader, ActiveRuns activeRuns, ServedMapLoader loader) {
    this.engine = engine;
    this.reader = reader;
    this.activeRuns = activeRuns;
    this.loader = loader;
  }

  /** Newest first. Of a run that was resumed under its own id, only the last part is listed. */
  public List<RunView> runs(@Nullable String map, int skip, int most) {
    Map<String, RunView> runs = new LinkedHashMap<>();
    Stream.of(
            activeRuns.all().stream().map(ActiveRun::view),
            activeRuns.endedDryRuns().stream().map(RunDetails::run),
            // Twice as many, to make up for the earlier parts of resumed runs.
            records(map, 2 * (skip + most)).stream().map(RunView::of))
        .flatMap(Function.identity())
        .filter(run -> map == null || run.summary().map().equals(map))
        .forEach(run -> runs.putIfAbsent(run.record().job().uid() + run.id(), run));
    return runs.values().stream()
        .sorted(Comparator.comparing((RunView run) -> run.record().started()).reversed())
        .skip(skip)
        .limit(most)
        .toList();
  }

  private List<RunRecord> records(@Nullable String map, int most) {
    Runs runs = engine.ledger().runs();
    return map == null ? runs.recent(most) : runs.ofMap(map, most);
  }

  /** A job's real runs, newest first. */
  public List<RunView> of(Job job, int most) {
    return engine.ledger().runs().of(job, most).stream()
        .map(record -> active(record).map(ActiveRun::view).orElseGet(() -> ofOtherProcess(record)))
        .toList();
  }

  private Optional<ActiveRun> active(RunRecord record) {
    return activeRuns
        .find(record.summary().runId())
        .filter(run -> !run.dry() && run.view().record().id() == record.id());
  }

  /** A map's newest run that was not a dry run. */
  public Optional<RunView> last(String map) {
    return records(map, 1).stream()
        .findFirst()
        .map(
            record ->
                activeRuns
                    .find(record.summary().runId())
                    .map(ActiveRun::view)
                    .orElseGet(() -> RunView.of(record)));
  }

  public RunView run(String id) {
    return activeRuns
        .find(id)
        .map(ActiveRun::view)
        .or(() -> endedDryRun(id).map(RunDetails::run))
        .or(() -> engine.ledger().runs().named(id).map(this::ofOtherProcess))
        .orElseThrow(
            () ->
                RefusedException.unknown(
                    "There is no run \""
                        + id
                        + "\". A dry run is forgotten when the worker restarts."));
  }

  /** A run on the pool can be stopped from any process. */
  private RunView ofOtherProcess(RunRecord record) {
    boolean stopping =
        record.summary().status() == RunSummary.Status.RUNNING
            && PooledRun.of(engine.ledger(), record.job()).filter(PooledRun::stopping).isPresent();
    return new RunView(record, false, stopping);
  }

  /** The ledger's record of a run, which a dry run does not have. */
  public RunRecord recorded(String id) {
    RunView run = run(id);
    if (run.dryRun()) {
      throw RefusedException.conflict("That was a dry run, which leaves nothing in the ledger.");
    }
    return run.record();
  }

  public RunDetails details(String id) {
    return activeRuns
        .find(id)
        .map(run -> run.details(reader.ledger()))
        .or(() -> endedDryRun(id))
        .orElseGet(() -> stored(run(id)));
  }

  /** The same for one job's run, since several jobs may have been given one run id. */
  public RunDetails details(String id, Job job) {
    return engine.ledger().runs().named(job, id).stream()
        .findFirst()
        .map(
            record ->
                active(record)
                    .map(run -> run.details(reader.ledger()))
                    .orElseGet(() -> stored(ofOtherProcess(record))))
        .orElseGet(() -> details(id));
  }

  private RunDetails stored(RunView run) {
    return RunDetails.read(
        reader.ledger(),
        run,
        mapOf(run.record()).orElse(null),
        Timings.parse(run.record().timings()));
  }

  private Optional<RunDetails> endedDryRun(String id) {
    return activeRuns.endedDryRuns().stream()
        .filter(details -> details.run().id().equals(id))
        .findFirst();
  }

  private Optional<MigrationMap> mapOf(RunRecord run) {
    return requireNonNull(
        mapsOfRuns.get(
            run.id(),
            id -> {
              try {
                return Optional.of(loader.forReport(ServedMapLoader.Known.of(run)));
              } catch (RefusedException | InvalidMapException e) {
                return Optional.empty();
              }
            }));
  }

  /** The job of a run, to be reported on. */
  public ReportedJob reportedJob(String id) {
    return ReportedJob.of(reader, loader.forReport(ServedMapLoader.Known.of(recorded(id))));
  }

  /** A run's log, if it is on this machine. */
  public Optional<Path> logFile(String id) {
    return Optional.of(run(id).id())
        .filter(RunOptions.RUN_ID.asMatchPredicate())
        .map(engine::logFile)
        .filter(Files::isRegularFile);
  }

  /** The last lines of a run's log. */
  public String logTail(String id) throws IOException {
    Path file = logFile(id).orElse(null);
    if (file == null) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      long skipped = Math.max(0, Files.size(file) - LONGEST_LOG_TAIL);
      in.skipNBytes(skipped);
      String tail = new String(in.readNBytes(LONGEST_LOG_TAIL), UTF_8);
      return Secret.redact(skipped == 0 ? tail : "…\n" + tail.substring(tail.indexOf('\n') + 1));
    }
  }
}
