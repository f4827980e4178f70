package dev.drover.sharepoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Document;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.ledger.Items;
import dev.drover.sharepoint.mock.MockItem;
import dev.drover.testkit.TestMap;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnsTest extends LibraryTest {

  private static final Map<String, String> COLUMNS =
      Stream.of("Title", "Notes", "Status", "Tags", "Amount", "Signed", "Urgent", "Reviewer")
          .collect(Collectors.toMap(name -> name, name -> "${prop." + name + " ?? ''}"));

  @Test
  void writesVerifiesAndUpdatesColumnsAndTimes() {
    Document document =
        file("a.txt")
            .withProperties(
                Map.of(
                    "Title",
                    "=Ünï",
                    "Notes",
                    "two\nlines".repeat(50),
                    "Status",
                    "Final",
                    "Tags",
                    List.of("b", "a"),
                    "Amount",
                    new BigDecimal("12345678.50"),
                    "Signed",
                    LocalDate.of(2020, 1, 2),
                    "Urgent",
                    true,
                    "Reviewer",
                    7,
                    "createdDate",
                    Instant.parse("2001-02-03T04:05:06Z")));
    source.put(document);
    TestMap map = map("columns", COLUMNS, "contentType", "Contract");

    map.complete();

    MockItem file = library.at("a.txt");
    assertThat(file.fields())
        .containsAllEntriesOf(
            Map.of(
                "ContentType",
                "Contract",
                "Title",
                "=Ünï",
                "Tags",
                List.of("b", "a"),
                "Amount",
                12345678.5,
                "Signed",
                "2020-01-02T12:00:00Z",
                "Urgent",
                true,
                "ReviewerLookupId",
                "7"));
    assertThat(file.created() + " " + file.modified())
        .isEqualTo("2001-02-03T04:05:06Z 2021-07-09T18:12:46Z");
    assertSignedOff(map);

    source.describe(
        document.withProperty("Title", null).withProperty("Status", "Draft").withName("b.txt"));
    map.complete();
    assertThat(library.at("b.txt")).isSameAs(file);
    assertThat(file.fields()).doesNotContainKey("Title").containsEntry("Status", "Draft");
    assertSignedOff(map);

    library.set("b.txt", "Status", "Final");
    assertThat(map.verify().different()).isEqualTo(1);
    assertThat(map.rollback(null).removed()).isZero();
  }

  @Test
  void aDryRunAndAPlanRefuseWhatSharePointWouldAndSendNothing() {
    Map<String, Object> wrong =
        Map.of(
            "Title",
            "x".repeat(256),
            "Status",
            "Lost",
            "Amount",
            -1,
            "Signed",
            LocalDate.of(1899, 1, 1),
            "Urgent",
            "perhaps",
            "Reviewer",
            ADA,
            "Notes",
            List.of("a", "b"));
    wrong.forEach((name, value) -> source.put(file(name).withProperty(name, value)));
    source.put(file("rounded").withProperty("Amount", 1234567890123456789L));
    Stream.of("a:b", "~$lock.docx", "a_vti_b", "CON", "dot.", "Forms")
        .forEach(name -> source.put(file(name)));
    source.put(file("deep.txt").withFolder(List.of("d".repeat(200), "e".repeat(170))));
    source.put(file("fine.txt"));
    TestMap map = map("columns", COLUMNS);

    assertThat(map.dryRun().failed()).isEqualTo(15);
    assertThat(map.causes()).map(Items.Cause::cause).containsOnly("column", "unsafe-name");
    assertThat(map.plan()).filteredOn(row -> row.action() == PlanRow.Action.FAILED).hasSize(15);
    assertThat(graph.takeCalls()).isNotEmpty().allMatch(call -> call.startsWith("GET "));

    assertThat(map.run().failed()).isEqualTo(15);
    assertThat(library.paths()).containsExactly("fine.txt");
  }

  @Test
  void aColumnThatCannotBeFilledStopsTheRun() {
    source.put(file("a.txt"));

    assertThat(map("columns", Map.of("title", "x")).run().error())
        .contains("no column with the internal name title", "Title");
    assertThat(map("columns", Map.of("Author", "x")).run().error()).contains("set by SharePoint");
    assertThat(map("columns", Map.of("Term", "x")).dryRun().error()).contains("managed metadata");
    assertThat(library.paths()).isEmpty();
  }

  @Test
  void aValueThatSharePointDropsFailsItsItem() {
    source.put(file("a.txt"));
    TestMap map = map("columns", Map.of("Ignored", "x"));

    map.run();

    assertThat(errors(map)).singleElement().asString().contains("did not keep", "Ignored");
    assertThat(library.paths()).isEmpty();
  }

  @Test
  void anUpdateThatIsRefusedHalfwayIsNoConflictAfterwards() {
    source.put(file("a.txt"));
    map().complete();
    source.put(file("a.txt", new byte[9]));
    TestMap refused = map("columns", Map.of("Ignored", "x"));

    assertThat(refused.run().failed()).isEqualTo(1);
    assertThat(refused.signOff().signedOff()).isFalse();

    source.put(file("a.txt", new byte[9]));
    map().complete();
    assertSignedOff(map());
  }
}
