package dev.drover.worker.cli;

import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(description = "Checks a map without connecting, and reports every problem at once.")
final class ValidateCommand extends MapAction {
  @Override
  protected Answer perform(Task task) {
    MigrationMap map = task.map();
    map.warnings().forEach(warning -> task.workspace().terminal().error("Warning: " + warning));
    String steps = map.allSteps().stream().map(Step::label).collect(Collectors.joining(" > "));
    return Answer.of(
        Exit.DONE,
        Map.of("valid", true, "map", map.name(), "warnings", map.warnings()),
        map.name() + " is valid: " + steps);
  }
}
