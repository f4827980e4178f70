package dev.drover.engine.run;

import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Transformer;
import dev.drover.builtin.Metered;
import dev.drover.engine.control.Timings;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What held a run back most.
 *
 * @param activity a step's label, or one of {@link Timings}' constants
 * @param share its part of the time that threads were busy, from 0 to 1
 * @param advice the setting that would help
 */
public record Bottleneck(String activity, double share, String advice) {
  private static final int SHORTEST_TELLING_SECONDS = 5;

  /** A short run is mostly start-up, and one that had to stop was held back by what stopped it. */
  public static boolean isTelling(RunSummary run) {
    return run.status() != RunSummary.Status.FAILED
        && run.seconds() >= SHORTEST_TELLING_SECONDS
        && run.delivered() > 0;
  }

  public static Optional<Bottleneck> of(MigrationMap map, RunRecord run) {
    return of(map, Timings.parse(run.timings()), taken(run.summary()));
  }

  /** A pilot lists the whole source and takes a part, so only that part of the listing counts. */
  public static double taken(RunSummary run) {
    return 1 - (double) run.pending() / Math.max(1, run.listed());
  }

  /** Empty if no time has been measured. */
  public static Optional<Bottleneck> of(
      MigrationMap map, Map<String, Timings.StepTime> timings, double taken) {
    Map<String, Double> busy = new HashMap<>();
    timings.forEach((activity, share) -> busy.put(activity, share.seconds()));
    double idle = requireNonNullElse(busy.remove(Timings.IDLE), 0.0);
    // One thread lists, and while it does, all the others may stand idle.
    busy.computeIfPresent(
        Timings.LISTING,
        (listing, seconds) ->
            taken * Math.max(seconds, Math.min(idle, seconds * map.pace().threads())));
    double total = busy.values().stream().mapToDouble(Double::doubleValue).sum();
    return busy.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .filter(most -> most.getValue() > 0)
        .map(
            most ->
                new Bottleneck(
                    most.getKey(),
                    Math.round(100 * most.getValue() / total) / 100.0,
                    advice(map, most.getKey())));
  }

  private static String advice(MigrationMap map, String activity) {
    return switch (activity) {
      case Timings.LISTING ->
          "More threads do not speed a listing up. Narrow the source, or split it between maps.";
      case Timings.CONNECTING ->
          "Logging in is slow or repeated. Set maxSessions above threads, so that sessions are kept; in a short run, use fewer threads.";
      case Timings.SESSION_WAIT ->
          "Raise maxSessions if the server allows it, or run fewer maps on this account at once.";
      case Timings.BACK_OFF ->
          "A server is failing or throttling; the log says which. Lower threads.";
      case Timings.BYTE_RATE -> "Raise the map's byteRate, if the network can spare it.";
      case Timings.LEDGER -> "Raise batchSize, or put --state on a faster local disk.";
      default ->
          map.allSteps().stream()
              .filter(step -> step.label().equals(activity))
              .findFirst()
              .map(step -> advice(map, step))
              .orElse("");
    };
  }

  private static String advice(MigrationMap map, Step step) {
    int threads = map.pace().threads();
    if (step.action() instanceof Metered metered) {
      return "The service allows %s %d units a minute and %d a day, and more threads do not raise that. scan forecasts the time."
          .formatted(
              metered.quota().account(), metered.quota().perMinute(), metered.quota().perDay());
    }
    if (!step.connections().isEmpty()) {
      int allowed = map.batchesBeside(List.of());
      String server = step.connections().get(0).account();
      return allowed < threads
          ? "maxSessions lets only %d of %d threads work on %s. Raise it if the server allows."
              .formatted(allowed, threads, server)
          : "Raise threads (%d) while %s has room; tune measures it, and doctor checks the connection."
              .formatted(threads, server);
    }
    if (step.action() instanceof Transformer) {
      int processors = Runtime.getRuntime().availableProcessors();
      return threads < processors
          ? "Raise threads (%d) to this machine's %d processors.".formatted(threads, processors)
          : "It has all of this machine's processors. Give it a \"when\" to skip what does not need it, or add workers.";
    }
    return "Raise batchSize, or threads (%d) if the disk is a network share; tune measures it."
        .formatted(threads);
  }

  @Override
  public String toString() {
    return "%s, %d%% of the time. %s"
        .formatted(activity.replaceAll("^\\((.*)\\)$", "$1"), Math.round(share * 100), advice);
  }
}
