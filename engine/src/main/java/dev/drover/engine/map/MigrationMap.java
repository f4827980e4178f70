package dev.drover.engine.map;

import dev.drover.api.Connection;
import dev.drover.api.Source;
import dev.drover.api.Transformer;
import dev.drover.builtin.SinkHooks;
import dev.drover.builtin.SourceHooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid map, with its connectors made. It serves one command: load the map again for the next.
 *
 * @param parameters their values, less those that hold a secret
 * @param plainTextSecrets the JSON paths of secrets that the text or a parameter spells out
 */
public record MigrationMap(
    MapText text,
    String name,
    String description,
    Map<String, String> parameters,
    Map<String, Connection<?>> connections,
    Step sourceStep,
    List<Step> steps,
    Settings settings,
    Rules rules,
    List<Problem> warnings,
    List<String> plainTextSecrets,
    SinkDefinitions definitions,
    RunVariables run) {

  public static final int LARGEST_BATCH = 10_000_000;
  public static final int MOST_THREADS = 1024;

  private static final int DEFAULT_BATCH_SIZE = 200;

  /** Whatever batchSize says, so that a batch's documents and receipts fit a small heap. */
  private static final int MOST_ITEMS_IN_BATCH = 5000;

  private static final long BATCH_BYTES = 32L << 20;

  /** How the map is run, after the command line has had its say. */
  public record Settings(
      OptionalInt batchSize,
      int threads,
      Retry retry,
      long maxFailures,
      @Nullable Schedule schedule,
      @Nullable Duration stopAfter,
      Operations operations) {}

  /** False if a parameter holds a secret. */
  public boolean showsParameter(String parameter) {
    return parameters.containsKey(parameter)
        && !plainTextSecrets.contains("parameters." + parameter);
  }

  public Source source() {
    return (Source) sourceStep.action();
  }

  public MigrationMap withSteps(List<Step> steps) {
    return with(steps, settings, rules);
  }

  MigrationMap withRules(Rules rules) {
    return with(steps, settings, rules);
  }

  private MigrationMap with(List<Step> steps, Settings settings, Rules rules) {
    return new MigrationMap(
        text,
        name,
        description,
        parameters,
        connections,
        sourceStep,
        steps,
        settings,
        rules,
        warnings,
        plainTextSecrets,
        definitions,
        run);
  }

  /**
   * The map without its {@code maxFailures} and {@code stopAfter}, which are meant for real runs.
   */
  public MigrationMap unbounded() {
    Settings free =
        new Settings(
            settings.batchSize(),
            settings.threads(),
            settings.retry(),
            Long.MAX_VALUE,
            settings.schedule(),
            null,
            settings.operations());
    return with(steps, free, rules);
  }

  /** The source, then every step, those in branches too. */
  public List<Step> allSteps() {
    return Stream.concat(Stream.of(sourceStep), Step.flatten(steps)).toList();
  }

  public List<Step> sinks() {
    return Step.flatten(steps).filter(Step::isSink).toList();
  }

  /** The sinks that get every document in the source's own folder. */
  public List<Step> mirrors() {
    return steps.stream()
        .takeWhile(
            step ->
                step.isSink()
                    || (step.action() instanceof Transformer each && !each.movesDocuments()))
        .filter(step -> step.isSink() && step.when() == null)
        .toList();
  }

  /** Whether every document that reaches a sink also reaches another that stores its metadata. */
  public boolean keepsMetadataBeside(Step sink) {
    // Any other step may drop documents or properties, or bring new documents.
    int at = 0;
    while (at < steps.size() && !steps.get(at).label().equals(sink.label())) {
      at++;
    }
    for (int direction : at < steps.size() ? new int[] {-1, 1} : new int[0]) {
      for (int next = at + direction;
          next >= 0 && next < steps.size() && steps.get(next).isSink();
          next += direction) {
        if (steps.get(next).when() == null
            && steps.get(next).onError().isEmpty()
            && sink.onError().isEmpty()
            && SinkHooks.of(steps.get(next).sink()).keepsMetadata()) {
          return true;
        }
      }
    }
    return false;
  }

  public SourceHooks.Pace pace() {
    int batchSize =
        settings
            .batchSize()
            .orElse(
                sinks().stream()
                    .mapToInt(step -> step.sink().batchSize())
                    .reduce(DEFAULT_BATCH_SIZE, Math::min));
    SourceHooks.Pace pace =
        SourceHooks.of(source())
            .pace(
                new SourceHooks.Pace(
                    batchSize, BATCH_BYTES, settings.threads(), Integer.MAX_VALUE));
    return new SourceHooks.Pace(
        Math.min(pace.batchSize(), MOST_ITEMS_IN_BATCH),
        pace.batchBytes(),
        pace.threads(),
        pace.groups());
  }

  /** Whether nobody has asked for a size of batch, so that a run may choose it. */
  public boolean leavesBatchSizeOpen() {
    return settings.batchSize().isEmpty() && pace().batchSize() == DEFAULT_BATCH_SIZE;
  }

  /** The sessions that one batch may open: the readers share theirs, and each sink has its own. */
  public List<Connection<?>> batchSessions() {
    Set<Connection<?>> shared = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Connection<?>> sessions = new ArrayList<>();
    for (Step step : allSteps()) {
      for (Connection<?> connection : step.connections()) {
        if (step.isSink() || shared.add(connection)) {
          sessions.add(connection);
        }
      }
    }
    return sessions;
  }

  /** By account, the lowest {@code maxSessions} of the connections in use. */
  public Map<String, Integer> sessionCaps() {
    return batchSessions().stream()
        .collect(Collectors.toMap(Connection::account, Connection::maxSessions, Math::min));
  }

  /** How many of the sessions are on each account. */
  public static Map<String, Integer> byAccount(List<Connection<?>> sessions) {
    return sessions.stream().collect(Collectors.toMap(Connection::account, one -> 1, Integer::sum));
  }

  /** How many batches {@code maxSessions} lets run at once, beside other sessions of the run. */
  public int batchesBeside(List<Connection<?>> others) {
    return Math.min(pace().threads(), sessionRoomBeside(others));
  }

  /** The same, if there were no end of threads. */
  public int sessionRoomBeside(List<Connection<?>> others) {
    List<Connection<?>> taken = new ArrayList<>(others);
    SourceHooks.of(source()).heldConnection().ifPresent(taken::add);
    Map<String, Integer> busy = byAccount(taken);
    Map<String, Integer> needs = byAccount(batchSessions());
    int batches = Integer.MAX_VALUE;
    for (Map.Entry<String, Integer> cap : sessionCaps().entrySet()) {
      int free = cap.getValue() - busy.getOrDefault(cap.getKey(), 0);
      batches = Math.min(batches, free / needs.getOrDefault(cap.getKey(), 1));
    }
    return batches;
  }
}
