package dev.drover.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.testkit.Programs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ShellTest {
  static List<String> words() {
    return List.of(
        "--yes",
        "",
        "C:\\my maps\\a.json",
        "share=D:\\",
        "\\\\server\\R&D\\",
        "it's $HOME `id` *",
        "title=\"a & b\" <c> | (d) ^e",
        "a\\\"b\\\\\" c");
  }

  @ParameterizedTest
  @MethodSource("words")
  void aWordArrivesWholeOnWindows(String word) {
    String line = Shell.CMD.quoted(word) + " next";

    assertThat(line.replaceAll("\"[^\"]*\"", ""))
        .as("what cmd sees outside quotes")
        .doesNotContainPattern("[&|<>()^\"]");
    assertThat(windowsArguments(line)).containsExactly(word, "next");
  }

  @ParameterizedTest
  @MethodSource("words")
  @DisabledOnOs(OS.WINDOWS)
  void aWordArrivesWholeThroughSh(String word) {
    assertThat(Programs.run(List.of("sh", "-c", "printf '[%s]' " + Shell.POSIX.quoted(word))))
        .isEqualTo("[" + word + "]");
  }

  /** Splits a command line by the rules of Microsoft's C runtime. */
  private static List<String> windowsArguments(String line) {
    List<String> arguments = new ArrayList<>();
    StringBuilder argument = new StringBuilder();
    boolean quoted = false;
    int at = 0;
    while (at < line.length()) {
      int backslashes = 0;
      for (; line.charAt(at) == '\\'; at++) {
        backslashes++;
      }
      char next = line.charAt(at++);
      argument.append("\\".repeat(next == '"' ? backslashes / 2 : backslashes));
      if (next == ' ' && !quoted) {
        arguments.add(argument.toString());
        argument.setLength(0);
      } else if (next != '"' || backslashes % 2 == 1) {
        argument.append(next);
      } else if (quoted && line.startsWith("\"", at)) {
        argument.append(line.charAt(at++));
      } else {
        quoted = !quoted;
      }
    }
    arguments.add(argument.toString());
    return arguments;
  }
}
