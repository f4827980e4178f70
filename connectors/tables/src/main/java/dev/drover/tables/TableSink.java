package dev.drover.tables;

import dev.drover.api.Claims;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Finding;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.Validation;
import dev.drover.api.Verdict;
import dev.drover.api.Write;
import dev.drover.builtin.RowChanges;
import dev.drover.builtin.RunContext;
import dev.drover.builtin.SinkHooks;
import dev.drover.tables.compare.ReceiptVerifier;
import dev.drover.tables.database.DatabaseEngine;
import dev.drover.tables.database.DatabaseEngines;
import dev.drover.tables.database.Trait;
import dev.drover.tables.finish.LoadCompletion;
import dev.drover.tables.load.ChunkWriter;
import dev.drover.tables.load.TableWithdrawal;
import dev.drover.tables.prepare.DryRun;
import dev.drover.tables.prepare.TargetPreparation;
import dev.drover.tables.schema.NotCopiedReport;
import dev.drover.tables.source.SourceDatabase;
import dev.drover.tables.state.ChunkReceipt;
import dev.drover.tables.state.LoadStore;
import dev.drover.tables.state.TableLoad;
import dev.drover.tables.sync.SyncWriter;
import dev.drover.tables.transfer.SinkOptions;
import dev.drover.tables.transfer.TableTransfer;
import dev.drover.tables.transfer.TransferCache;
import dev.drover.tables.transfer.WallTimeZone;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

@Description(
    "Creates tables, bulk-loads a TableSource's rows into them, builds their keys, and compares every value with the source.")
final class TableSink implements Sink, SinkHooks {

  private final SinkOptions options;
  private final TransferCache cache = new TransferCache();

  TableSink(SinkOptions options) {
    this.options = options;
  }

  SinkOptions options() {
    return options;
  }

  private TableTransfer writing(Context context) {
    return new TableTransfer(options, TableSink::source, cache, RunContext.of(context), false);
  }

  private TableTransfer reading(Context context) {
    return new TableTransfer(options, TableSink::source, cache, RunContext.of(context), true);
  }

  /** {@link #validate} has refused every other kind of source. */
  private static SourceDatabase source(Context context) {
    RunContext run = RunContext.of(context);
    return ((TableSource) run.source()).origin(run.ofSource());
  }

  @Override
  public void validate(Validation validation) {
    validation
        .source()
        .ifPresent(
            source -> {
              if (!(source instanceof TableSource tables)) {
                validation.error("type", "TableSink writes only the rows of a TableSource.");
              } else if (!tables.serves(this)) {
                validation.error(
                    "type", "A map can have one TableSink. Use a map for each target.");
              }
            });
    options
        .rules()
        .forEach(
            rule -> rule.validationError().ifPresent(fault -> validation.error("rules", fault)));
    if (!options.syncs() && options.onConflict() != SinkOptions.OnConflict.FAIL) {
      validation.error("onConflict", "Only the loadMode sync has conflicts. Leave this out.");
    }
    try {
      Optional.ofNullable(options.timeZone()).ifPresent(WallTimeZone::in);
    } catch (DateTimeException e) {
      validation.error("timeZone", "Name a zone such as Europe/Paris, UTC or +09:00.");
    }
    options.connection().findEngine().ifPresent(engine -> validate(engine, validation));
  }

  private void validate(DatabaseEngine engine, Validation validation) {
    if (engine.has(Trait.SOURCE_ONLY)) {
      validation.error(
          "connection", "%s can be a source, but not a target.".formatted(engine.title()));
    }
    if (engine.has(Trait.SINGLE_SCHEMA)
        && Stream.of(options.schema(), options.workSchema())
            .anyMatch(schema -> schema != null && !schema.matches("(?i)|main"))) {
      validation.error("schema", "%s has no schemas. Leave this out.".formatted(engine.title()));
    }
    if (!engine.has(Trait.COLUMNSTORE)
        && (options.columnstoreThreshold() != null || options.archiveThreshold() != null)) {
      validation.error(
          options.columnstoreThreshold() != null ? "columnstoreThreshold" : "archiveThreshold",
          "Only a %s target has columnstore indexes. Leave this out."
              .formatted(DatabaseEngines.titles(each -> each.has(Trait.COLUMNSTORE))));
    }
  }

  @Override
  public String location() {
    return options.connection().location(options.schema());
  }

  @Override
  public boolean takesRows() {
    return true;
  }

  @Override
  public boolean readsContent() {
    return false;
  }

  /** A chunk's marker is unique, so of two writers one fails before it has sent a row. */
  @Override
  public boolean repeatable() {
    return true;
  }

  /** It removes rows only by {@code RowOwnership}. */
  @Override
  public boolean guardsReplacements() {
    return true;
  }

  @Override
  public String proof() {
    return "source and target both read, and compared by row count and a checksum of every value";
  }

  @Override
  public void prepare(Context context) throws IOException {
    options.connection().engine().caveat().ifPresent(context::warn);
    new TargetPreparation(writing(context)).run();
  }

  @Override
  public Batch open(Context context) {
    return options.syncs() ? new SyncWriter(writing(context)) : new ChunkWriter(writing(context));
  }

  @Override
  public Receipt rehearse(Write write, Context context) {
    return new DryRun(reading(context)).of(write);
  }

  @Override
  public boolean verifiesAgainstSource() {
    return true;
  }

  @Override
  public Optional<RowChanges> rowChanges(Receipt rehearsed) {
    ChunkReceipt chunk = ChunkReceipt.of(rehearsed);
    return Optional.ofNullable(chunk.synced())
        .map(synced -> synced.of(chunk.part().table()))
        .or(
            () ->
                chunk.repairing()
                    ? Optional.empty()
                    : Optional.of(new RowChanges(chunk.part().table(), rehearsed.rows(), 0, 0)));
  }

  @Override
  public Optional<Long> rowsHeld(String table, Context.Memory memory) {
    LoadStore loads = new LoadStore(memory);
    return loads
        .of(table)
        .filter(load -> loads.get(load, LoadStore.Note.SYNCED_IN).isPresent())
        .map(TableLoad::rows);
  }

  @Override
  public List<String> notCopied(Context context) {
    return new NotCopiedReport(reading(context)).find();
  }

  @Override
  public List<String> diagnose(Context context) {
    List<String> advice = new ArrayList<>();
    options.connection().engine().caveat().ifPresent(advice::add);
    advice.addAll(options.connection().engine().loadAdvice(writing(context)::target));
    return advice;
  }

  @Override
  public Finding find(Receipt intent, Claims claims, Context context) {
    ChunkReceipt chunk = ChunkReceipt.of(intent);
    TableTransfer transfer = writing(context);
    // A repair leaves the marker that was there before it, and is safe to repeat.
    boolean arrived =
        !chunk.repairing()
            && transfer
                .loads()
                .of(chunk.part())
                .filter(
                    load ->
                        load.done()
                            || transfer.markers().contains(load.id(), chunk.part().number()))
                .isPresent();
    return arrived ? new Finding.Delivered(intent) : new Finding.Absent();
  }

  @Override
  public Verdict verify(Receipt receipt, Context context) {
    return new ReceiptVerifier(reading(context)).verify(ChunkReceipt.of(receipt).part());
  }

  @Override
  public boolean exists(Receipt receipt, Context context) {
    TableTransfer transfer = reading(context);
    // If the table is about to be filled again, or is being, nothing is amiss.
    return options.loadMode() == SinkOptions.LoadMode.TRUNCATE
        || transfer
            .loads()
            .of(ChunkReceipt.of(receipt).part())
            .filter(TableLoad::done)
            .map(
                load ->
                    transfer
                        .tableHolding(load)
                        .filter(
                            table ->
                                receipt.rows() == 0 || load.rows() == 0 || !transfer.isEmpty(table))
                        .isPresent())
            .orElse(true);
  }

  @Override
  public void remove(Receipt receipt, Context context) {
    new TableWithdrawal(writing(context)).remove(ChunkReceipt.of(receipt).part().table());
  }

  @Override
  public void finish(boolean complete, Context context) throws IOException {
    new LoadCompletion(writing(context)).run(complete);
  }
}
