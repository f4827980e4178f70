package dev.drover.engine.rehearsal;

import dev.drover.api.Connection;
import dev.drover.api.Connector;
import dev.drover.api.DroverException;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.JobContext;
import dev.drover.engine.job.StepRunner;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import dev.drover.engine.run.Bottleneck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code doctor} finds.
 *
 * @param faults what would stop a run, beyond the connections' own
 */
public record Diagnosis(
    List<ConnectionCheck> connections,
    int threads,
    int batchSize,
    List<String> advice,
    List<String> faults) {
  private static final int PINGS = 5;

  /** One connection. It has either times or an error. */
  public record ConnectionCheck(
      String name,
      String account,
      int maxSessions,
      @Nullable Double loginMillis,
      @Nullable Double roundTripMillis,
      List<Connection.Setting> settings,
      @Nullable String error) {}

  public boolean healthy() {
    return faults.isEmpty() && connections.stream().allMatch(check -> check.error() == null);
  }

  /** Connects to everything that the map names, and asks each connector for its advice. */
  public static Diagnosis of(Engine engine, MigrationMap map, Stop stop) {
    List<ConnectionCheck> checks = new ArrayList<>();
    Set<Connection<?>> broken = Collections.newSetFromMap(new IdentityHashMap<>());
    map.connections()
        .forEach(
            (name, connection) -> {
              ConnectionCheck check = test(name, connection);
              checks.add(check);
              if (check.error() != null) {
                broken.add(connection);
              }
            });
    Set<String> advice = new LinkedHashSet<>();
    map.warnings().forEach(warning -> advice.add(warning.toString()));
    int allowed = map.batchesBeside(List.of());
    if (allowed < map.pace().threads()) {
      advice.add(
          "There are more threads (%d) than maxSessions lets work at once (%d). Raise maxSessions if the server allows it, or lower threads."
              .formatted(map.pace().threads(), allowed));
    }
    List<String> faults = new ArrayList<>();
    try (ScratchLedger scratch = ScratchLedger.empty(engine, map);
        JobContext jobContext = new JobContext(scratch.engine(), map, stop);
        StepRunner steps = jobContext.openThread()) {
      Set<Connection<?>> asked = Collections.newSetFromMap(new IdentityHashMap<>());
      // A rejected password is not sent again.
      for (Step step :
          map.allSteps().stream()
              .filter(it -> it.connections().stream().noneMatch(broken::contains))
              .toList()) {
        List<Connector> connectors =
            new ArrayList<>(step.connections().stream().filter(asked::add).toList());
        if (step.action() instanceof Connector own) {
          connectors.add(own);
        }
        for (Connector connector : connectors) {
          try {
            advice.addAll(steps.retrying(step, () -> connector.diagnose(steps.context(step))));
          } catch (DroverException e) {
            stop.check();
            faults.add(step.label() + ": " + e.getMessage());
          }
        }
      }
    }
    engine.ledger().runs().of(engine.job(map), 1).stream()
        .flatMap(run -> Bottleneck.of(map, run).stream())
        .forEach(slowest -> advice.add("The last run's bottleneck: " + slowest));
    return new Diagnosis(
        checks,
        map.settings().threads(),
        map.settings().batchSize().orElse(map.pace().batchSize()),
        List.copyOf(advice),
        faults);
  }

  private static <S extends AutoCloseable> ConnectionCheck test(
      String name, Connection<S> connection) {
    long start = System.nanoTime();
    try (S session = connection.open()) {
      double login = millisSince(start);
      double[] trips = new double[PINGS];
      for (int index = 0; index < PINGS; index++) {
        long sent = System.nanoTime();
        connection.ping(session);
        trips[index] = millisSince(sent);
      }
      Arrays.sort(trips);
      return new ConnectionCheck(
          name,
          connection.account(),
          connection.maxSessions(),
          login,
          trips[PINGS / 2],
          connection.settings(),
          null);
    } catch (Exception e) {
      String error =
          DroverException.within(e)
              .map(Exception::getMessage)
              .orElse(
                  "Cannot connect to %s (%s). Check the address and the network."
                      .formatted(connection.account(), DroverException.reason(e)));
      return new ConnectionCheck(
          name,
          connection.account(),
          connection.maxSessions(),
          null,
          null,
          connection.settings(),
          error);
    }
  }

  private static double millisSince(long start) {
    return Math.round((System.nanoTime() - start) / 1e5) / 10.0;
  }
}
