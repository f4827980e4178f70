package dev.drover.engine.job;

import dev.drover.api.Bytes;
import dev.drover.api.Claims;
import dev.drover.api.Connection;
import dev.drover.api.Context;
import dev.drover.api.Receipt;
import dev.drover.api.Source;
import dev.drover.api.Spool;
import dev.drover.builtin.RunContext;
import dev.drover.engine.control.RunLog;
import dev.drover.engine.control.Stop;
import dev.drover.engine.control.Timings;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.ledger.StepFindings;
import dev.drover.engine.map.Step;
import dev.drover.engine.session.HeldSessions;
import dev.drover.engine.state.SetAside;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one step sees of the engine, on one thread. */
record StepContext(
    Step step,
    JobRun run,
    Engine engine,
    StepRunner steps,
    HeldSessions held,
    RunNotes notes,
    WorkerThreads workers,
    Stop stop)
    implements RunContext {
  private static final Logger log = LoggerFactory.getLogger(StepContext.class);

  @Override
  public <S extends AutoCloseable> S session(Connection<S> connection) throws IOException {
    return steps.sessions().get(connection, step);
  }

  @Override
  public <S extends AutoCloseable> S hold(Connection<S> connection) throws IOException {
    return held.hold(connection, steps.sessions());
  }

  @Override
  public <S extends AutoCloseable> Optional<S> holdIfFree(Connection<S> connection)
      throws IOException {
    return held.holdIfFree(connection, steps.sessions());
  }

  @Override
  public Spool spool(Bytes bytes) throws IOException {
    return steps.spools().of(bytes);
  }

  @Override
  public Path scratchFolder() {
    return steps.spools().folder();
  }

  @Override
  public Reservation reserve(long bytes) {
    return engine.memory().reserve(bytes, stop);
  }

  @Override
  public Claims sharedNames() {
    return engine.ledger().claims(new Delivery.Key(0, 0, ""));
  }

  @Override
  public Memory memory() {
    return step.isSink()
        ? engine.ledger().memoryOfSink(run.job(), run.sinkId(step))
        : engine.ledger().memory(run.job(), step.id().isEmpty() ? step.label() : step.id());
  }

  @Override
  public Optional<Receipt> receipt(String documentKey) {
    return steps
        .currentItem()
        .flatMap(progress -> progress.receipt(run.sinkId(step), documentKey))
        .map(Delivery::receipt);
  }

  @Override
  public boolean delivered(String documentKey) {
    return engine.ledger().items().delivered(run.job(), documentKey);
  }

  @Override
  public Outcomes outcomes() {
    return new StepOutcomes(step, run, engine.ledger(), steps);
  }

  @Override
  public void receipts(BiConsumer<String, Receipt> each) {
    engine
        .ledger()
        .receipts()
        .pages(run.sinkId(step))
        .forEach(page -> page.forEach(row -> each.accept(row.key().document(), row.receipt())));
  }

  @Override
  public void warn(String message) {
    notes.warn(message);
  }

  @Override
  public void inform(String message) {
    log.info(RunLog.NOTICE, "{}", message);
  }

  @Override
  public void flag(String message) {
    steps
        .currentItem()
        .ifPresentOrElse(
            progress -> {
              log.info("{}: {}", progress.item().label(), message);
              progress.flag(message);
            },
            () -> warn(message));
  }

  @Override
  public void notCopied(String message) {
    notes.add(Runs.Note.ofNotCopied(message));
    Collection<ItemProgress> items = steps.itemsInHand();
    if (items.isEmpty()) {
      notes.find(StepFindings.Kind.NOT_COPIED, sinkId(), message);
    }
    items.forEach(item -> item.notCopied(sinkId(), message));
  }

  @Override
  public void schemaNotCopied(String message) {
    notes.warn(message);
    notes.find(StepFindings.Kind.SCHEMA_NOT_COPIED, sinkId(), message);
  }

  private long sinkId() {
    return step.isSink() ? run.sinkId(step) : 0;
  }

  @Override
  public void setAside(String target, Output content) throws IOException {
    if (run.options().rehearsal() == null) {
      SetAside folder = engine.home().setAside();
      folder.keep(run.job(), runId(), target, content);
      warn("What this run replaced is set aside in " + folder.of(run.job(), runId()) + ".");
    }
  }

  @Override
  public List<Path> ownFiles() throws IOException {
    return engine.home().realPaths();
  }

  @Override
  public boolean replacesEdits() {
    return run.options().mode() == RunOptions.Mode.REPAIR;
  }

  @Override
  public void discrepancy(String message) {
    notes.discrepancy(message);
  }

  @Override
  public void inParallel(List<Task> tasks) {
    if (!tasks.isEmpty()) {
      Map<String, Integer> permits = steps.sessions().permits();
      steps.sessions().close();
      steps
          .stopwatch()
          .time(
              Timings.IDLE,
              () -> workers.forEach(tasks.iterator(), (other, task) -> other.perform(step, task)));
      steps.sessions().acquire(permits);
    }
  }

  @Override
  public Source source() {
    return run.map().source();
  }

  @Override
  public Context ofSource() {
    return steps.context(run.map().sourceStep());
  }

  @Override
  public OptionalInt batchSize() {
    return run.map().settings().batchSize();
  }

  @Override
  public int threads() {
    return run.map().settings().threads();
  }

  @Override
  public String runId() {
    return run.options().runId();
  }

  @Override
  public String jobId() {
    return run.job().uid();
  }

  @Override
  public boolean redeliver() {
    return run.options().redeliver();
  }

  @Override
  public Purpose purpose() {
    RunOptions.Mode mode = run.options().mode();
    return mode.takesDamaged() ? Purpose.REPAIR : Purpose.valueOf(mode.name());
  }

  @Override
  public void checkStop() {
    stop.check();
  }

  @Override
  public void countBytes(long bytes) {
    steps.countBytes(run.map().sourceStep(), bytes);
  }
}
