package dev.drover.engine.run;

import dev.drover.engine.ledger.Items;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is said about a run when it has ended. */
public record RunResult(
    RunRecord record,
    List<Items.Cause> causes,
    List<Runs.Note> notes,
    @Nullable Bottleneck bottleneck,
    Map<String, Long> rowsByTable,
    long flagged) {
  public static RunResult of(Ledger ledger, MigrationMap map, RunRecord record) {
    Map<String, Long> rows = new TreeMap<>();
    for (Step step : record.summary().rows() == 0 ? List.<Step>of() : map.sinks()) {
      rows.putAll(
          ledger
              .receipts()
              .rowsByTable(
                  ledger.jobs().sink(record.job(), step.sink().location(), step.id()), record));
    }
    return new RunResult(
        record,
        ledger.items().causes(record.job(), record.id()),
        ledger.runs().notes(record.id()),
        Bottleneck.of(map, record).orElse(null),
        rows,
        record.summary().delivered() + record.summary().filtered() == 0
            ? 0
            : ledger.items().flagged(record.job(), record.id()));
  }

  public RunSummary summary() {
    return record.summary();
  }

  /** What {@code run --json} prints, and a webhook is sent. */
  public Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(summary().fields());
    fields.put("flagged", flagged);
    fields.put("causes", causes);
    fields.put("bottleneck", bottleneck);
    fields.put("rowsByTable", rowsByTable);
    return fields;
  }
}
