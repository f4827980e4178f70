package dev.drover.tables;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run will do with one table. Deciding it writes nothing.
 *
 * @param target the table, if the target has it
 * @param load the table's earlier load, if it had one
 */
record Course(Table source, Optional<Table> target, Optional<Load> load, Action action) {
  enum Action {
    /** Load nothing. */
    LEAVE,
    /** Go on with the earlier load. */
    RESUME,
    /** Start a new load, and leave the table's rows alone. */
    BEGIN,
    /** Start a new load in the emptied table. */
    REPLACE,
    /** Empty the table, and load the same chunks again. */
    RELOAD,
    /** Load some key ranges again. */
    MEND
  }

  /**
   * Decides.
   *
   * @throws ItemException if the table cannot be loaded as the map asks
   */
  static Course of(Crossing crossing, Table source) {
    Optional<Table> target = crossing.existing(source);
    String name = target.map(Table::name).orElse(crossing.naming().table(source.name()));
    Course course =
        new Course(
            source,
            target,
            crossing.loads().of(source.name()).filter(load -> load.target().equals(name)),
            Action.LEAVE);
    TableSink.Options options = crossing.options();
    if (!options.does(TableSink.Task.TRANSFER)) {
      return course;
    }
    if (target.isEmpty() && !options.does(TableSink.Task.CREATE)) {
      throw crossing.missing(source);
    }
    if (target.isPresent()) {
      Pairing pairing = crossing.pair(source, target.get());
      pairing.unmatched().ifPresent(crossing.context()::warn);
      pairing.recomputed().ifPresent(crossing.context()::warn);
      if (!target.get().storage().isEmpty()) {
        throw new ItemException(
            "no-transactions",
            "The target's %s is stored by %s, which cannot undo half a chunk. Run ALTER TABLE %s ENGINE = InnoDB."
                .formatted(name, target.get().storage(), target.get().from()));
      }
    }
    if (course.load.isEmpty()) {
      return crossing.context().purpose() == Context.Purpose.RUN
          ? course.fromTheStart(crossing)
          : course;
    }
    return crossing.context().purpose() == Context.Purpose.REPAIR
        ? course.repairing(crossing, course.load.get())
        : course.after(crossing, course.load.get());
  }

  boolean loads() {
    return action != Action.LEAVE;
  }

  boolean empties() {
    return action == Action.REPLACE || action == Action.RELOAD;
  }

  private Course by(Action chosen) {
    return new Course(source, target, load, chosen);
  }

  private boolean hasRows(Crossing crossing) {
    return target.filter(table -> !crossing.isEmpty(table)).isPresent();
  }

  private Course fromTheStart(Crossing crossing) {
    if (!hasRows(crossing)) {
      return by(Action.BEGIN);
    }
    return switch (crossing.options().loadMode()) {
      case APPEND -> by(Action.BEGIN);
      case TRUNCATE -> by(Action.REPLACE);
      case FRESH ->
          throw new ItemException(
              "not-empty",
              "The target's %s holds rows that this job did not load. Set loadMode to append or truncate; or, to resume another run, use that run's ledger."
                  .formatted(target.orElseThrow().name()));
    };
  }

  private Course repairing(Crossing crossing, Load earlier) {
    return switch (crossing.loads().damage(earlier)) {
      case NONE -> this;
      case RANGES -> by(Action.MEND);
      // Otherwise each chunk fails, saying why it cannot be repaired.
      case WHOLE ->
          earlier.staged()
                  || !hasRows(crossing)
                  || (earlier.owned()
                      && !new Comparison(crossing).holdsOtherRows(earlier, source.name(), null))
              ? by(Action.RELOAD)
              : this;
    };
  }

  private Course after(Crossing crossing, Load earlier) {
    Context context = crossing.context();
    // A retry lists nothing, so it could not fill a table that it emptied.
    boolean lists = context.purpose() == Context.Purpose.RUN;
    boolean truncates = crossing.options().loadMode() == TableSink.LoadMode.TRUNCATE;
    if (lists
        && (target.isEmpty()
            || (truncates && (context.redeliver() || !crossing.loads().isOpen())))) {
      return fromTheStart(crossing);
    }
    Plan plan = crossing.loads().plan(earlier);
    boolean sameRows = plan.selection().equals(crossing.origin().fingerprint(source.name()));
    if (!earlier.done()) {
      return unfinished(crossing, earlier, plan, sameRows && !context.redeliver(), lists);
    }
    if (lists && (context.redeliver() || earlier.rows() > 0) && !hasRows(crossing)) {
      context.warn("The target's %s is empty, so it is loaded again.".formatted(earlier.target()));
      return by(Action.BEGIN);
    }
    if (context.redeliver()) {
      if (!isAllOurs(crossing, earlier, earlier.rows())) {
        throw new ItemException(
            "not-empty",
            "The target's %s holds rows that this job did not load, so it cannot be delivered again. Set loadMode to truncate if they may go."
                .formatted(earlier.target()));
      }
      return by(Action.REPLACE);
    }
    if (!sameRows) {
      context.discrepancy(
          "The filter, query or columns of %s have changed since it was loaded, and tables have no delta. Add --redeliver to replace its rows, or rename the map to append."
              .formatted(source.name()));
    }
    return this;
  }

  private Course unfinished(
      Crossing crossing, Load earlier, Plan plan, boolean wanted, boolean lists) {
    Context context = crossing.context();
    Markers markers = crossing.markers();
    if (earlier.staged() && markers.exist() && markers.holds(earlier.id(), Markers.MOVED)) {
      return resumed(earlier, null);
    }
    Optional<Table> holder = crossing.holder(earlier);
    if (!markers.exist() || !markers.holds(earlier.id(), Markers.BEGUN) || holder.isEmpty()) {
      return lists && (earlier.staged() || context.redeliver() || !hasRows(crossing))
          ? fromTheStart(crossing)
          : resumed(
              earlier,
              "The table in which Drover marks what has arrived of %s is gone. Remove that load's rows from the target, then run with --redeliver."
                  .formatted(source.name()));
    }
    Map<Integer, Long> arrived = markers.settled(plan);
    long rows = Markers.total(arrived);
    if (rows == 0 && (arrived.isEmpty() || !wanted || !plan.stable())) {
      // Nothing is lost by planning again, with what the map says now. The table was emptied once.
      return lists
          ? (earlier.staged() ? fromTheStart(crossing) : by(Action.BEGIN))
          : resumed(earlier, wanted && arrived.isEmpty() ? null : needsRun());
    }
    if (rows > 0 && !earlier.staged() && !hasRows(crossing)) {
      return lists ? by(Action.BEGIN) : resumed(earlier, needsRun());
    }
    if (wanted
        && (plan.stable()
            || arrived.size() == plan.chunks().size()
            || new Comparison(crossing).confirms(earlier, plan, arrived.keySet()))) {
      if (arrived.size() < plan.chunks().size()) {
        context.warn(
            "%s resumes after %d rows, so its copy spans two snapshots of the source. The diff task shows whether the source changed in between."
                .formatted(source.name(), rows));
      }
      return resumed(earlier, null);
    }
    String why =
        wanted
            ? "its chunks are not cut by a key, and what has arrived is not shown to match the source"
            : "what the map asks of it has changed";
    if (earlier.staged() || isAllOurs(crossing, earlier, rows)) {
      if (!lists) {
        return resumed(earlier, needsRun());
      }
      context.warn(
          "%s starts again, because %s."
              .formatted(source.name(), context.redeliver() ? "of --redeliver" : why));
      return earlier.staged() ? fromTheStart(crossing) : by(Action.REPLACE);
    }
    if (context.redeliver() && earlier.doubt() != null) {
      return fromTheStart(crossing);
    }
    return resumed(
        earlier,
        "%s cannot be resumed, because %s. The target holds %d rows of this load among others. Remove those, then run with --redeliver; useWorkTables avoids this."
            .formatted(source.name(), why, rows));
  }

  private String needsRun() {
    return "%s has to start again, which retry does not do. Use run.".formatted(source.name());
  }

  private Course resumed(Load earlier, @Nullable String doubt) {
    return new Course(source, target, Optional.of(earlier.withDoubt(doubt)), Action.RESUME);
  }

  /** Whether emptying the table would remove only what this load put there. */
  private boolean isAllOurs(Crossing crossing, Load earlier, long written) {
    return earlier.owned() && target.filter(table -> crossing.count(table) <= written).isPresent();
  }
}
