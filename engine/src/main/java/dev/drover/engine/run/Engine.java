package dev.drover.engine.run;

import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.map.MigrationMap;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What all the maps of one worker share.
 *
 * @param state the folder for logs and spooled content
 */
public record Engine(Ledger ledger, Path state, SessionLimits limits, MemoryBudget memory)
    implements AutoCloseable {

  /** An engine on the ledger at a JDBC URL, or else on the one in the state folder. */
  public static Engine open(Path state, @Nullable String ledgerUrl) {
    Path folder = state.toAbsolutePath().normalize();
    Ledger ledger =
        ledgerUrl == null ? Ledger.open(folder.resolve("ledger.db")) : Ledger.open(ledgerUrl);
    return new Engine(
        ledger,
        folder,
        new SessionLimits(),
        new MemoryBudget(Runtime.getRuntime().maxMemory() / 2));
  }

  public Job job(MigrationMap map) {
    return ledger.jobs().of(map.name(), map.source().location());
  }

  public Path logFile(String runId) {
    return state.resolve("logs").resolve(runId + ".log");
  }

  @Override
  public void close() {
    ledger.close();
  }
}
