package dev.drover.worker.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.api.Secret;
import dev.drover.engine.app.JobService;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Decision;
import dev.drover.engine.ledger.Evidence;
import dev.drover.engine.ledger.FindingType;
import dev.drover.engine.ledger.ItemGroup;
import dev.drover.engine.ledger.ItemGroups;
import dev.drover.engine.ledger.ItemQueries;
import dev.drover.engine.ledger.ItemRecord;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Suggestions;
import dev.drover.engine.report.Report;
import dev.drover.engine.report.ReportedJob;
import dev.drover.engine.signoff.Judge;
import dev.drover.engine.signoff.SignOff;
import dev.drover.engine.signoff.Wording;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where jobs stand. It reads the ledger and today's map, and neither source nor target. */
public final class JobReader {
  /** The findings that someone has accepted, of whatever kind. */
  public static final String ACCEPTED = "accepted";

  private static final int MOST_RUNS = 200;

  /**
   * A removal that is killed in another process leaves the revision as it was, so a list does not
   * trust "verified" for long.
   */
  private static final Duration VERIFIED_IN_LISTS = Duration.ofMinutes(1);

  /**
   * A page of what stands under one kind of reservation or note. {@code open} of them are not
   * accepted.
   */
  public record Findings(
      String kind,
      long total,
      long open,
      boolean acceptable,
      String revision,
      List<Finding> findings) {}

  /**
   * One of them. {@code item} is 0 if it is about the whole job, and {@code key} is what accepts it
   * alone.
   */
  public record Finding(
      String title,
      long item,
      String key,
      String label,
      String target,
      String detail,
      @Nullable Decision acceptance) {}

  /** What was worked out, and for which state of the job. */
  private record Kept<T>(String key, T value, Instant time) {}

  private record Today(@Nullable MigrationMap map, @Nullable String problem) {}

  private final Engine reader;
  private final JobRegistry registry;
  private final ServedMapLoader loader;
  private final RunHistory history;
  private final JobTasks tasks;
  private final JobFiles files;

  /** On a million items, each of these takes seconds. */
  private final Cache<Long, Kept<SignOff>> verdicts = cache();

  private final Cache<Long, Kept<Map<ItemGroup, Long>>> counts = cache();

  JobReader(
      Engine reader,
      JobRegistry registry,
      ServedMapLoader loader,
      RunHistory history,
      JobTasks tasks,
      JobFiles files) {
    this.reader = reader;
    this.registry = registry;
    this.loader = loader;
    this.history = history;
    this.tasks = tasks;
    this.files = files;
  }

  private static <T> Cache<Long, T> cache() {
    return Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofHours(1)).build();
  }

  /** For a list. It is judged again whenever its revision has changed. */
  public JobStanding standing(Job job) {
    return standing(job, today(job), VERIFIED_IN_LISTS);
  }

  /** For a page that shows its counts and no verdict. */
  public JobStanding unjudged(Job job) {
    return standing(job, new Today(null, null), Duration.ZERO);
  }

  /** It says "verified" only if it has just been judged so. */
  public JobDetails details(Job job) {
    Today today = today(job);
    JobStanding standing = standing(job, today, Duration.ZERO);
    List<RunView> runs = history.of(job, MOST_RUNS);
    List<String> targets =
        Stream.ofNullable(today.map())
            .flatMap(map -> map.sinks().stream())
            .map(step -> step.sink().location())
            .distinct()
            .toList();
    return new JobDetails(
        standing,
        JobStage.of(
            standing,
            runs,
            files.inventory(job).orElse(null),
            files.plan(job, JobFiles.Kind.PLAN).orElse(null)),
        standing.busy() ? List.of() : new ItemGroups(reader.ledger(), job).causes(),
        runs,
        registry.shownParameters(job),
        registry.lacking(job),
        targets,
        reader.ledger().jobs().usedSinks(job).values().stream()
            .filter(used -> !targets.contains(used))
            .distinct()
            .toList(),
        files
            .plan(job, JobFiles.Kind.REMOVAL)
            .filter(removal -> !standing.busy() && removal.revision().equals(standing.revision()))
            .orElse(null));
  }

  /** Stays the same while nothing happens to the job. Empty while it is at work. */
  public Optional<String> stamp(Job job) {
    Today today = today(job);
    return registry.isBusy(job) || history.of(job, 1).stream().anyMatch(RunView::running)
        ? Optional.empty()
        : Optional.of(
            registry.revision(job, today.map())
                + Objects.hash(
                    today.problem(),
                    tasks.last(job).map(JobTasks.Task::status),
                    registry.shownParameters(job)));
  }

  /** Whether work on the job would have these parameters. */
  public boolean hasParameters(Job job, Map<String, Object> parameters) {
    return Optional.ofNullable(today(job).map())
        .filter(map -> parameters.equals(new HashMap<String, Object>(map.parameters())))
        .isPresent();
  }

  private Today today(Job job) {
    try {
      return new Today(loader.forReport(registry.known(job)), null);
    } catch (RefusedException | InvalidMapException e) {
      return new Today(null, Secret.redact(String.valueOf(e.getMessage())));
    }
  }

  private JobStanding standing(Job job, Today today, Duration trusted) {
    // Asked first, so that what work leaves behind as it ends is not missed.
    boolean locked = registry.isBusy(job);
    RunView last = history.of(job, 1).stream().findFirst().orElse(null);
    JobTasks.Status task = tasks.last(job).map(JobTasks.Task::status).orElse(null);
    String revision = registry.revision(job, today.map());
    if (locked || (last != null && last.running()) || (task != null && task.running())) {
      verdicts.invalidate(job.id());
      counts.invalidate(job.id());
      return new JobStanding(job, true, revision, null, null, Map.of(), last, task);
    }
    MigrationMap map = today.map();
    SignOff verdict =
        map == null || !reader.ledger().runs().any(job)
            ? null
            : reuse(
                verdicts,
                job,
                revision + task,
                kept ->
                    !kept.value().signedOff() || kept.time().plus(trusted).isAfter(Instant.now()),
                () -> new JobService(reader, map, new Stop()).verdict());
    Map<ItemGroup, Long> groups =
        reuse(
            counts,
            job,
            registry.revision(job, null) + task,
            kept -> true,
            () -> new ItemGroups(reader.ledger(), job).counts());
    if (verdict != null
        && verdict.signedOff()
        && task != null
        && task.action().checks()
        && task.error() != null) {
      return new JobStanding(
          job,
          false,
          revision,
          null,
          "The last check did not reach its end. " + task.error(),
          groups,
          last,
          task);
    }
    return new JobStanding(job, false, revision, verdict, today.problem(), groups, last, task);
  }

  private static <T> T reuse(
      Cache<Long, Kept<T>> cache,
      Job job,
      String key,
      Predicate<Kept<T>> usable,
      Supplier<T> work) {
    Kept<T> kept = cache.getIfPresent(job.id());
    if (kept == null || !kept.key().equals(key) || !usable.test(kept)) {
      kept = new Kept<>(key, work.get(), Instant.now());
      cache.put(job.id(), kept);
    }
    return kept.value();
  }

  public ReportedJob reported(Job job) {
    return ReportedJob.of(reader, loader.forReport(registry.known(job)));
  }

  public Findings findings(Job job, String kind, int skip, int most) {
    boolean accepted = kind.equals(ACCEPTED);
    if (!accepted && !Report.KINDS.contains(kind)) {
      throw RefusedException.unknown(
          "There is no reservation or note \"%s\". %s"
              .formatted(kind, Suggestions.hint(kind, Report.KINDS)));
    }
    MigrationMap map = loader.forReport(registry.known(job));
    String revision = registry.revision(job, map);
    Evidence evidence = reader.evidence(map);
    List<FindingType> types =
        Arrays.stream(FindingType.values())
            .filter(type -> accepted ? Judge.mayBeAccepted(type) : type.kind().equals(kind))
            .toList();
    List<Evidence.Count> byType = types.stream().map(evidence::count).toList();
    ItemQueries items = reader.ledger().itemQueries(job, Set.of());
    List<Finding> page =
        types.stream()
            .flatMap(evidence::list)
            .filter(found -> !accepted || found.acceptance() != null)
            .skip(skip)
            .limit(most)
            .map(found -> finding(found, items))
            .toList();
    return new Findings(
        kind,
        byType.stream().mapToLong(count -> accepted ? count.accepted() : count.total()).sum(),
        accepted ? 0 : byType.stream().mapToLong(Evidence.Count::open).sum(),
        !accepted && types.stream().anyMatch(Judge::mayBeAccepted),
        revision,
        page);
  }

  private static Finding finding(Evidence.Found found, ItemQueries items) {
    Optional<ItemRecord> item = items.byId(found.key().item());
    return new Finding(
        Wording.title(found.type()),
        found.key().item(),
        found.key().document().isEmpty()
            ? item.map(ItemRecord::key).orElse("")
            : found.key().document(),
        item.map(ItemRecord::title).orElse(found.label()),
        found.target(),
        found.detail(),
        found.acceptance());
  }
}
