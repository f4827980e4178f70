package dev.drover.worker.console;

import dev.drover.api.Receipt;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.ItemGroups;
import dev.drover.engine.ledger.ItemQueries;
import dev.drover.engine.ledger.ItemRecord;
import dev.drover.engine.ledger.ItemSearch;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.map.Suggestions;
import dev.drover.support.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds items in the ledger. It needs no map, so it serves maps that are invalid or gone too. */
public final class ItemFinder {

  /**
   * An item in a list.
   *
   * @param job its job's id
   * @param state what verification found wrong with a copy, or else as in reports
   * @param runId the last run that took it
   * @param target of its first receipt
   */
  public record Hit(
      long id,
      String job,
      String map,
      String runId,
      String key,
      String label,
      String title,
      String state,
      long size,
      int attempts,
      @Nullable String cause,
      @Nullable String error,
      @Nullable String warning,
      @Nullable String filteredBy,
      int receipts,
      @Nullable String target) {}

  /**
   * Some items.
   *
   * @param more whether others follow
   * @param exact false if a search stopped counting at {@code total}
   */
  public record Hits(List<Hit> items, boolean more, long total, boolean exact) {}

  /** An item, with what was written for it and for its children. */
  public record ItemDetails(
      Hit item,
      String source,
      @Nullable String warning,
      @Nullable String accepted,
      List<DeliveredDocument> documents) {}

  /** One receipt. {@code verdict} is what the last verification found wrong with it. */
  public record DeliveredDocument(
      String key,
      @Nullable String parent,
      String name,
      String sink,
      String target,
      @Nullable String sha256,
      long size,
      long rows,
      Receipt.Effect effect,
      List<Receipt.Part> parts,
      String runId,
      Delivery.@Nullable Mark verdict) {}

  private final Ledger ledger;

  ItemFinder(Ledger ledger) {
    this.ledger = ledger;
  }

  /** A page of a job's items, in the order of listing: those after an id, less the first few. */
  public Hits page(Job job, ItemGroups.Selection selection, long after, int skip, int most) {
    ItemGroups groups = new ItemGroups(ledger, job);
    List<Long> ids = groups.ids(selection, after, skip, most + 1);
    return new Hits(
        queries(job).byIds(ids.stream().limit(most).toList()).stream()
            .map(item -> hit(job, item))
            .toList(),
        ids.size() > most,
        groups.count(selection),
        true);
  }

  /** A page of what {@link ItemSearch} finds: among some items of one job, or in every job. */
  public Hits search(
      @Nullable Job only, ItemGroups.Selection selection, String text, int skip, int most) {
    ItemSearch.Matches found =
        only == null
            ? ItemSearch.inEveryJob(ledger, text)
            : ItemSearch.in(ledger, only, selection, text);
    Map<Long, ItemQueries> queries = new HashMap<>();
    List<Hit> hits = new ArrayList<>();
    for (ItemSearch.Match match : found.matches().stream().skip(skip).limit(most).toList()) {
      Job job = ledger.jobs().byId(match.job()).orElseThrow();
      queries
          .computeIfAbsent(job.id(), any -> queries(job))
          .byId(match.item())
          .ifPresent(item -> hits.add(hit(job, item)));
    }
    return new Hits(
        hits, (long) skip + most < found.matches().size(), found.matches().size(), found.all());
  }

  /** At most {@code most} of the item's receipts, after skipping some. */
  public ItemDetails item(Job job, long id, int skip, int most) {
    ItemQueries queries = queries(job);
    Map<Long, String> sinks = ledger.jobs().usedSinks(job);
    ItemRecord item =
        queries
            .byId(id)
            .orElseThrow(() -> RefusedException.unknown("The job has no item " + id + "."));
    List<DeliveredDocument> documents =
        item.receipts().stream()
            .sorted(
                Comparator.comparing((Delivery row) -> row.key().document())
                    .thenComparing(row -> row.key().sink()))
            .skip(skip)
            .limit(most)
            .map(
                row -> {
                  Receipt receipt = row.receipt();
                  return new DeliveredDocument(
                      row.key().document(),
                      row.parent(),
                      row.name(),
                      sinks.getOrDefault(row.key().sink(), ""),
                      receipt.target(),
                      receipt.sha256(),
                      receipt.size(),
                      receipt.rows(),
                      receipt.effect(),
                      receipt.parts(),
                      queries.runId(row.run()),
                      row.mark());
                })
            .toList();
    return new ItemDetails(
        hit(job, item), job.source(), item.warning(), item.accepted(), documents);
  }

  /** The job's failures by cause, over all its runs. */
  List<ItemGroups.Cause> causes(Job job) {
    return new ItemGroups(ledger, job).causes();
  }

  /** Refuses a cause that no item has, since a retry of it would do nothing. */
  void requireCause(Job job, @Nullable String cause) {
    List<String> causes =
        cause == null ? List.of() : causes(job).stream().map(ItemGroups.Cause::cause).toList();
    if (cause != null && !causes.contains(cause)) {
      throw RefusedException.invalid(
          "No item has failed with the cause \"%s\". %s"
              .formatted(cause, Suggestions.hint(cause, causes)));
    }
  }

  private ItemQueries queries(Job job) {
    return ledger.itemQueries(job, ledger.jobs().usedSinks(job).keySet());
  }

  private static Hit hit(Job job, ItemRecord item) {
    return new Hit(
        item.id(),
        job.uid(),
        job.map(),
        item.runId(),
        item.key(),
        item.label(),
        item.title(),
        item.damage().map(Json::name).orElse(item.standing()),
        item.size(),
        item.attempts(),
        item.cause(),
        item.error(),
        item.warning(),
        item.filteredBy(),
        item.receipts().size(),
        item.receipts().stream()
            .min(Comparator.comparing(row -> row.key().document()))
            .map(row -> row.receipt().target())
            .orElse(null));
  }
}
