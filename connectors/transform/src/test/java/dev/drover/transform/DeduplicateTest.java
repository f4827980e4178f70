package dev.drover.transform;

import static dev.drover.testkit.TestMap.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Document;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeduplicateTest extends Share {
  private static final Map<String, Object> DROP =
      type("Deduplicate", "action", "drop", "id", "twins");

  @Test
  void aDuplicateNamesItsOriginalAlsoInALaterRun() throws IOException {
    put("b #1.txt", "same");
    put("c", "same");
    put("d", "other");
    map(type("Deduplicate")).complete();
    put("a", "same");
    map(type("Deduplicate")).complete();
    assertThat(captured.documents())
        .map(each -> each.properties().get("duplicateOf"))
        .containsExactly("b #1.txt", null, "b #1.txt", null);
  }

  @Test
  void threadsAgreeOnOneOriginalAndTheReportNamesIt() throws IOException {
    for (int number = 0; number < 40; number++) {
      put("copy " + number, "same");
    }
    TestMap map = map(DROP).with("batchSize", 1).with("threads", 8);
    assertThat(map.complete().filtered()).isEqualTo(39);
    assertThat(map.complete().delivered()).isZero();
    String original = captured.documents().get(0).key();
    assertThat(map.report())
        .filteredOn(line -> line.state().equals("filtered"))
        .hasSize(39)
        .allMatch(line -> line.warning().endsWith("duplicate of " + original + "."));
  }

  @Test
  void anOriginalThatNeverArrivedKeepsNoDuplicateOut() throws IOException {
    Path failing = put("a", "same");
    put("b", "same");
    put("c", "same");
    TestMap map = map(DROP, type("SetName", "when", "name == 'a'", "name", "${prop.absent}"));
    assertThat(map.run().failed()).isEqualTo(1);
    Files.delete(failing);
    map.complete();
    assertThat(captured.documents()).map(Document::key).containsExactly("b");
  }

  @Test
  void whenTheOriginalChangesADuplicateTakesItsPlace() throws IOException {
    put("a", "same");
    put("b", "same");
    map(DROP).complete();
    put("a", "changed");
    map(DROP).complete();
    assertThat(captured.documents())
        .map(each -> text(each.contents().get(0)))
        .containsExactly("changed", "same");
  }
}
