package dev.drover.worker.console.wave;

import dev.drover.api.DroverException;
import dev.drover.api.Secret;
import dev.drover.engine.app.JobGroup;
import dev.drover.engine.control.Formats;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.report.Report;
import dev.drover.files.source.ParameterRow;
import dev.drover.support.Json;
import dev.drover.worker.console.ConsoleService;
import dev.drover.worker.console.JobAction;
import dev.drover.worker.console.JobOrder;
import dev.drover.worker.console.JobRegistry;
import dev.drover.worker.console.JobStanding;
import dev.drover.worker.console.JsonFile;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.Role;
import dev.drover.worker.console.RunRequest;
import dev.drover.worker.console.ServedMap;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Makes waves, keeps them in the state folder, and says where they stand. */
public final class Waves implements AutoCloseable {
  private static final int LONGEST_NAME = 200;

  private final ConsoleService service;
  private final Engine engine;
  private final Path folder;
  private final Map<String, WaveWork> work = new ConcurrentHashMap<>();

  public Waves(ConsoleService service, Engine engine) {
    this.service = service;
    this.engine = engine;
    folder = engine.state().resolve("console").resolve("waves");
  }

  /** Newest first. */
  public List<Wave> all() {
    return JsonFile.readAll(folder, Wave.class).stream()
        .sorted(Comparator.comparing(Wave::created).reversed())
        .toList();
  }

  public Wave named(String id) {
    return Optional.of(id)
        .filter(each -> each.matches("[0-9a-f]{12}"))
        .flatMap(each -> JsonFile.read(file(each), Wave.class))
        .orElseThrow(() -> RefusedException.unknown("There is no wave \"%s\".".formatted(id)));
  }

  /**
   * Opens a job for each row, and starts none. A row's own values come before the {@code shared}
   * ones.
   */
  public Wave create(
      String mapName, String name, WaveUpload upload, Map<String, String> shared, Role role) {
    ServedMap map = service.maps().named(mapName);
    Set<String> declared = map.text().parameters();
    JobGroup group = new JobGroup();
    Map<String, ParameterRow> firstBySource = new HashMap<>();
    Map<String, JobRegistry.Candidate> candidates = new HashMap<>();
    List<Wave.Row> rows = new ArrayList<>();
    WaveWarnings warnings = new WaveWarnings(declared);
    for (ParameterRow row : upload.rows(declared, folder.resolveSibling("uploads"))) {
      warnings.noteColumns(row);
      Map<String, String> values = new HashMap<>(row.values());
      values.keySet().retainAll(declared);
      shared.forEach(values::putIfAbsent);
      String problem = row.problem();
      try {
        if (problem == null) {
          JobRegistry.Candidate candidate =
              service.jobs().candidate(mapName, RunRequest.plain().withParameters(values, role));
          ParameterRow twin = firstBySource.putIfAbsent(candidate.map().source().location(), row);
          if (twin == null) {
            group.add(row.place(), candidate.map());
            warnings.noteTargets(row.place(), candidate.map());
            candidates.put(row.place(), candidate);
          } else if (twin.values().equals(row.values())) {
            continue;
          } else {
            problem =
                "It has the same source as %s, with other values. Keep one of the two."
                    .formatted(twin.place());
          }
        }
      } catch (RefusedException | InvalidMapException | DroverException e) {
        problem = e.getMessage();
      }
      rows.add(new Wave.Row(row.place(), null, problem == null ? null : Secret.redact(problem)));
    }
    if (candidates.isEmpty()) {
      throw new UsageException(
          "No row can be used. " + Formats.problem(rows.get(0).place(), rows.get(0).problem()));
    }
    group.record(engine.ledger());
    rows.replaceAll(
        row ->
            Optional.ofNullable(candidates.get(row.place()))
                .map(
                    candidate ->
                        new Wave.Row(row.place(), service.jobs().open(candidate).uid(), null))
                .orElse(row));
    Wave wave =
        new Wave(
            HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12),
            StringUtils.left(name.isBlank() ? upload.fileName() : name.strip(), LONGEST_NAME),
            map.name(),
            Instant.now(),
            rows,
            warnings.all());
    JsonFile.write(file(wave.id()), wave);
    return wave;
  }

  public WaveStanding standing(Wave wave) {
    Optional<WaveWork> going = going(wave);
    return new WaveStanding(
        wave,
        going.map(WaveWork::action).orElse(null),
        wave.rows().stream()
            .map(
                row ->
                    job(row)
                        .map(
                            job ->
                                new WaveStanding.Member(
                                    row,
                                    service.standings().standing(job),
                                    going.filter(each -> each.awaits(job)).isPresent()))
                        .orElseGet(() -> new WaveStanding.Member(row, null, false)))
            .sorted(Comparator.comparing(WaveStanding.Member::state))
            .toList());
  }

  /** Takes the wave's jobs through one action, some at a time. */
  public synchronized void perform(Wave wave, JobOrder order, int parallel) {
    if (!WaveWork.ACTIONS.contains(order.action())) {
      throw RefusedException.invalid(
          "That needs a look at each job. A wave takes: %s."
              .formatted(
                  WaveWork.ACTIONS.stream().map(Json::name).collect(Collectors.joining(", "))));
    }
    Optional<WaveWork> going = going(wave);
    if (order.action() == JobAction.STOP) {
      going.ifPresent(WaveWork::cancel);
      jobs(wave).forEach(job -> service.actions().perform(job, order));
    } else if (going.isEmpty()) {
      work.put(wave.id(), WaveWork.start(service.actions(), jobs(wave), order, parallel));
    } else if (going.get().action() != order.action()) {
      throw RefusedException.conflict("The wave is at work already. Wait for that or stop it.");
    }
  }

  /** Forgets the list. Its jobs, and all that they delivered, stay. */
  public synchronized void forget(Wave wave) {
    if (going(wave).isPresent()) {
      throw RefusedException.conflict("The wave is at work. Stop it first.");
    }
    JsonFile.delete(file(wave.id()));
  }

  /** Adds every job to one report, and names each row that cannot be in it. */
  public void report(Wave wave, Report report) throws IOException {
    for (Wave.Row row : wave.rows()) {
      JobStanding standing = job(row).map(service.standings()::standing).orElse(null);
      if (standing == null || standing.verdict() == null) {
        report.lacks(
            Formats.problem(
                row.place() + (standing == null ? "" : ", " + standing.job().source()),
                new WaveStanding.Member(row, standing, false).summary()));
      } else {
        report.add(service.standings().reported(standing.job()));
      }
    }
  }

  private Optional<WaveWork> going(Wave wave) {
    return Optional.ofNullable(work.get(wave.id())).filter(WaveWork::isGoing);
  }

  private List<Job> jobs(Wave wave) {
    return wave.rows().stream().flatMap(row -> job(row).stream()).toList();
  }

  private Optional<Job> job(Wave.Row row) {
    return Optional.ofNullable(row.job()).flatMap(service.jobs()::find);
  }

  private Path file(String id) {
    return folder.resolve(id + ".json");
  }

  @Override
  public void close() {
    work.values().forEach(WaveWork::cancel);
  }
}
