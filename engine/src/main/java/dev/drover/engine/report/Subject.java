package dev.drover.engine.report;

import dev.drover.engine.ledger.ItemRecord;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.Trail;
import dev.drover.engine.ledger.Verifications;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import dev.drover.engine.run.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;

/** A job that has been run, with the sinks that its map has today. */
public record Subject(
    Ledger ledger, MigrationMap map, Job job, Map<Long, Step> sinks, Trail trail) {
  /** Throws {@link FatalException} if the ledger has no run of it. */
  public static Subject of(Engine engine, MigrationMap map) {
    Job job = engine.jobThatRan(map);
    Map<Long, Step> sinks = engine.sinks(map);
    return new Subject(
        engine.ledger(), map, job, sinks, engine.ledger().trail(job, sinks.keySet()));
  }

  public Optional<Verifications.Dated> lastVerification() {
    return ledger.verifications().last(job, sinks.keySet());
  }

  public List<ReportLine> lines(ItemRecord item) {
    return ReportLine.of(item, sinks, trail);
  }

  /** The items in any of these states; all if there are none. */
  Iterable<ItemRecord> items(Set<String> states) {
    boolean troubled = !states.isEmpty() && Set.of("failed", "inDoubt").containsAll(states);
    Iterable<ItemRecord> items = troubled ? trail.troubled() : trail.all();
    return () ->
        StreamSupport.stream(items.spliterator(), false)
            .filter(item -> states.isEmpty() || states.contains(item.standing()))
            .iterator();
  }
}
