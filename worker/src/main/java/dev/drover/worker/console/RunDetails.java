package dev.drover.worker.console;

import dev.drover.engine.control.Timings;
import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.run.Bottleneck;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a run's own page shows. */
public record RunDetails(
    RunView run,
    List<Items.Cause> causes,
    List<Runs.Note> notes,
    List<Runs.Sample> samples,
    Map<String, Timings.StepTime> steps,
    @Nullable Bottleneck bottleneck) {
  /** {@code map} is null if it can no longer be loaded; the bottleneck's advice needs it. */
  static RunDetails read(
      Ledger ledger, RunView run, @Nullable MigrationMap map, Map<String, Timings.StepTime> steps) {
    RunRecord record = run.record();
    return new RunDetails(
        run,
        ledger.items().causes(record.job(), record.id()),
        ledger.runs().notes(record.id()),
        ledger.runs().samples(record.id()),
        steps,
        map == null || !Bottleneck.isTelling(record.summary())
            ? null
            : Bottleneck.of(map, steps, Bottleneck.taken(record.summary())).orElse(null));
  }

  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(run.json());
    json.put("causes", causes);
    json.put("notes", notes.stream().map(Runs.Note::text).toList());
    json.put("steps", steps);
    json.put("bottleneck", bottleneck);
    return json;
  }
}
