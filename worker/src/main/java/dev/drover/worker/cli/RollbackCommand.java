package dev.drover.worker.cli;

import dev.drover.engine.control.Formats;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.correct.Rollback;
import dev.drover.engine.map.Inputs;
import dev.drover.support.Json;
import dev.drover.worker.command.CommandResult;
import dev.drover.worker.command.ExitCode;
import dev.drover.worker.command.MapCommand;
import dev.drover.worker.command.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Lists what one run or the whole job created, and with --yes removes it.")
final class RollbackCommand extends MapCommand {
  @Option(
      names = "--run-id",
      paramLabel = "ID",
      order = 1,
      description = "The run, as status shows it.")
  private @Nullable String runId;

  @Option(
      names = "--all",
      order = 2,
      description = "All that the job created, in whichever run, last copies included.")
  private boolean all;

  @Option(
      names = "--last-copies",
      order = 3,
      description = "Also what the source no longer has. The source is not asked.")
  private boolean lastCopies;

  @Option(names = "--yes", order = 4, description = "Really removes it.")
  private boolean confirmed;

  @Override
  protected Inputs inputs(Inputs given) {
    if (all == (runId != null)) {
      throw new UsageException("Give either --run-id or --all.");
    }
    return all || lastCopies ? given.withSecretsOptional() : given;
  }

  @Override
  protected CommandResult perform(Task task) {
    Workspace workspace = task.workspace();
    Rollback.Result result =
        task.existingJob()
            .rollback(
                runId,
                all || lastCopies,
                confirmed,
                line -> {
                  String text =
                      (Formats.words(Json.name(line.fate()))
                              + ": "
                              + line.target()
                              + "  "
                              + line.reason())
                          .strip();
                  if (line.fate() == Rollback.Fate.REFUSED) {
                    workspace.terminal().error(text);
                  } else if (!workspace.json() && line.fate() != Rollback.Fate.REMOVED) {
                    workspace.terminal().print(text);
                  }
                });
    String text =
        confirmed
            ? "Removed %s; %s kept, %s could not be removed. The next run delivers those again that the source has."
                .formatted(
                    Formats.count(result.removed(), "document"),
                    Formats.count(result.kept()),
                    Formats.count(result.refused()))
            : "Would remove %s that are still as written, and keep %s. Add --yes to do it."
                .formatted(
                    Formats.count(result.wouldRemove(), "document"),
                    Formats.count(result.kept() + result.refused()));
    return CommandResult.of(
        confirmed && result.refused() > 0 ? ExitCode.INCOMPLETE : ExitCode.DONE, result, text);
  }
}
