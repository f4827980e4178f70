package dev.drover.worker.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Digest;
import dev.drover.engine.app.JobService;
import dev.drover.engine.control.Formats;
import dev.drover.engine.control.Stop;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.correct.Rollback;
import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.map.MigrationMap;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A withdrawal or a rollback. It always lists first, and removes only if that list is the one that
 * was confirmed.
 */
record JobRemoval(
    Engine engine,
    JobRegistry registry,
    JobFiles files,
    Job job,
    JobOrder order,
    Supplier<MigrationMap> load) {
  JobRemoval {
    if (order.action() == JobAction.WITHDRAW_KEY) {
      order.required("key");
      order.decision();
    } else if (order.action() == JobAction.ROLLBACK) {
      order.required("runId");
    }
  }

  String perform(MigrationMap map, Stop stop) {
    LongStream.Builder seen = LongStream.builder();
    SavedPlan listed =
        files.keep(
            job,
            JobFiles.Kind.REMOVAL,
            order,
            registry.revision(job, map),
            rows ->
                remove(
                    map,
                    stop.child(),
                    false,
                    target -> true,
                    rows.andThen(row -> note(row, seen))));
    String confirm = order.optional("confirm");
    if (confirm == null) {
      return "";
    }
    MigrationMap again = load.get();
    if (!confirm.equals(listed.confirm())
        || !registry.revision(job, again).equals(listed.revision())) {
      throw RefusedException.conflict(
          "What would be removed has changed since you looked, so nothing was removed. Look at the new list.");
    }
    files.discard(job, JobFiles.Kind.REMOVAL);
    long[] shown = seen.build().sorted().toArray();
    return remove(
        again, stop, true, target -> Arrays.binarySearch(shown, hash(target)) >= 0, row -> {});
  }

  private static void note(PlanRow row, LongStream.Builder seen) {
    seen.add(hash(row.target()));
  }

  /** A list may have millions of rows, so each is remembered in eight bytes. */
  private static long hash(String target) {
    return HexFormat.fromHexDigitsToLong(Digest.of(target.getBytes(UTF_8)).sha256(), 0, 16);
  }

  private String remove(
      MigrationMap map,
      Stop stop,
      boolean confirmed,
      Predicate<String> shown,
      Consumer<PlanRow> rows) {
    JobService service = new JobService(engine, map, stop);
    if (order.action() == JobAction.ROLLBACK) {
      Rollback.Result result =
          service.rollback(
              order.required("runId"),
              confirmed,
              line -> rows.accept(row(line.target(), line.reason())));
      return outcome(result.removed(), result.kept() + result.refused());
    }
    Withdrawal.Result result =
        service.withdraw(
            confirmed,
            line -> rows.accept(row(line.target(), Objects.toString(line.reason(), ""))),
            withdrawal ->
                switch (order.action()) {
                  case WITHDRAW_KEY -> withdrawal.byKey(order.required("key"), order.decision());
                  case WITHDRAW_GONE -> withdrawal.limitedTo(shown).gone();
                  default -> withdrawal.limitedTo(shown).leftOut();
                });
    return outcome(result.withdrawn(), result.kept());
  }

  /** One with a reason stays. */
  private static PlanRow row(String target, String reason) {
    return new PlanRow(
        "",
        "",
        reason.isEmpty() ? PlanRow.Action.WITHDRAW : PlanRow.Action.UNCHANGED,
        "",
        target,
        "",
        reason);
  }

  private static String outcome(long removed, long kept) {
    return "Removed %s, and kept %s."
        .formatted(Formats.count(removed, "document"), Formats.count(kept));
  }
}
