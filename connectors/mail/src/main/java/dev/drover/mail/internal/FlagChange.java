package dev.drover.mail.internal;

import java.util.List;
import java.util.stream.Stream;

/**
 * How a message's flags changed at the source since it was delivered. Only the change is applied to
 * the target, so what its owner has marked there meanwhile stays.
 */
public record FlagChange(List<String> added, List<String> removed) {
  public static FlagChange between(List<String> before, List<String> after) {
    return new FlagChange(without(after, before), without(before, after));
  }

  /** Marking a delivered message as deleted would have the next expunge take it. */
  public FlagChange withoutDeletion() {
    return new FlagChange(without(added, List.of("\\Deleted")), removed);
  }

  public List<String> applyTo(List<String> flags) {
    return Stream.concat(without(flags, removed).stream(), without(added, flags).stream()).toList();
  }

  private static List<String> without(List<String> flags, List<String> others) {
    return flags.stream()
        .filter(flag -> others.stream().noneMatch(flag::equalsIgnoreCase))
        .toList();
  }
}
