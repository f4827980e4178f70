package dev.drover.engine.run;

import dev.drover.api.Claims;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Receipt;
import dev.drover.api.Sidecar;
import dev.drover.api.Write;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.Tally;
import dev.drover.engine.map.Step;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A document between its sink's {@code stage} and its receipt. */
final class StagedWrite implements Write {
  private final Station station;
  private final Step step;
  private final Delivery.Key key;
  private final Document document;
  private final Passage passage;
  private final @Nullable Delivery previous;
  private final Claims claims;
  private @Nullable Boolean repair;
  private @Nullable Delivery intent;
  private @Nullable Delivery receipt;
  private boolean ended;

  StagedWrite(
      Station station,
      Step step,
      Delivery.Key key,
      Document document,
      Passage passage,
      @Nullable Delivery previous) {
    this.station = station;
    this.step = step;
    this.key = key;
    this.document = document;
    this.passage = passage;
    this.previous = previous;
    claims = station.execution().ledger().claims(key);
  }

  @Override
  public Document document() {
    return document;
  }

  @Override
  public Optional<Receipt> previous() {
    return Optional.ofNullable(previous).map(Delivery::receipt);
  }

  @Override
  public boolean contentChanged() {
    return previous == null
        || previous.versions() == null
        || !previous.versions().content().equals(passage.item().contentVersion());
  }

  @Override
  public boolean repair() {
    if (repair == null) {
      RunOptions options = station.execution().options();
      repair =
          previous != null
              && (options.mode() == RunOptions.Mode.REPAIR
                  ? isDamaged(previous)
                  : (options.redeliver() || wasBeingRemoved(previous))
                      && isGone(previous.receipt()));
    }
    return repair;
  }

  /** A rollback makes a receipt out of date before it removes what the receipt names. */
  private static boolean wasBeingRemoved(Delivery receipt) {
    return receipt.versions() == null && receipt.mark() != Delivery.Mark.PARTIAL;
  }

  static boolean isDamaged(Delivery receipt) {
    return receipt.mark() == Delivery.Mark.MISSING || receipt.mark() == Delivery.Mark.DIFFERENT;
  }

  private boolean isGone(Receipt earlier) {
    return !station.call(step.label(), () -> step.sink().exists(earlier, station.context(step)));
  }

  @Override
  public boolean claim(List<String> names) {
    return claims.claim(names);
  }

  @Override
  public void release(List<String> names) {
    claims.release(names);
  }

  @Override
  public boolean share(String name) {
    return claims.share(name);
  }

  @Override
  public void restate(Receipt intended) {
    intent = record(intended);
  }

  Optional<Delivery> intent() {
    return Optional.ofNullable(intent);
  }

  @Override
  public Optional<Receipt> upstream() {
    return passage.upstream(key);
  }

  @Override
  public void delivered(Receipt written) {
    if (end()) {
      receipt = record(written);
      passage.delivered(receipt);
    }
  }

  @Override
  public void failed(ItemException why) {
    if (end()) {
      passage.fail(why);
    }
  }

  Optional<Delivery> receipt() {
    return Optional.ofNullable(receipt);
  }

  /** Counts what this write really put in the target. */
  void count(Tally tally) {
    if (receipt == null || receipt.receipt().effect() == Receipt.Effect.ADOPTED) {
      return;
    }
    Receipt now = receipt.receipt();
    Receipt before = previous == null || Boolean.TRUE.equals(repair) ? null : previous.receipt();
    if (!now.equals(before)) {
      boolean sameContent =
          before != null && now.sha256() != null && now.sha256().equals(before.sha256());
      long bytes = sameContent ? 0 : now.size();
      for (Receipt.Part part : now.parts()) {
        bytes += part.target().endsWith(Sidecar.SUFFIX) || sameContent ? 0 : part.digest().size();
      }
      tally.wrote(bytes, now.rows());
    }
  }

  /**
   * The ledger's row for an intent or a receipt. Whatever the sink says, a later run is never taken
   * for the creator of a target, so that rolling it back removes nothing older.
   */
  Delivery record(Receipt written) {
    long run = station.execution().run();
    Receipt.Effect effect = written.effect();
    if (previous != null) {
      Receipt.Effect earlier = previous.receipt().effect();
      boolean completes = previous.mark() == Delivery.Mark.PARTIAL;
      boolean same = written.withEffect(earlier).equals(previous.receipt());
      effect = completes || same ? earlier : Receipt.Effect.UPDATED;
      run = same && !completes ? previous.run() : run;
    }
    return new Delivery(
        key,
        document.parent(),
        document.name(),
        written.withEffect(effect),
        Delivery.Versions.of(passage.item()),
        run,
        null);
  }

  private boolean end() {
    if (ended) {
      return false;
    }
    ended = true;
    passage.writeEnded();
    return true;
  }
}
