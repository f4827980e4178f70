package dev.drover.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Goes on with jobs that a release began: two items of a whole run, and two of a killed one. */
class FixturesTest {
  private static final List<String> ITEMS = List.of("alpha", "bravo", "charlie", "delta");

  private final Product drover = Product.today();
  @TempDir Path folder;

  static List<Path> fixtures() throws IOException {
    return Recordings.files("fixtures/.*");
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void opensResumesVerifiesAndRollsBack(Path file) throws Exception {
    String fixture = Files.readString(file);
    try (Site site = new Site(folder, fixture)) {
      site.restore(fixture);
      assertThat(drover.run(site.command("status")).succeeded().out())
          .contains("\"first\"", "\"killed\"");
      long copies = copies(Section.parse(fixture), ITEMS.get(0));
      assertThat(copies).isPositive();

      Map<String, Object> resumed =
          drover.run(site.command("run", "--run-id", "resumed")).succeeded().json();
      assertThat(resumed)
          .containsEntry("status", "complete")
          .containsEntry("listed", 4)
          .containsEntry("goneFromSource", 0);
      assertCopies(site, copies);
      // A sync takes every chunk again to compare it, and so takes over the killed run's too.
      boolean syncs = fixture.contains("\"sync\"");
      assertThat(drover.run(site.command("run")).succeeded().json())
          .containsEntry(syncs ? "delivered" : "unchanged", 4)
          .containsEntry("documents", 0);
      assertThat((int) drover.run(site.command("verify")).succeeded().json().get("same"))
          .isGreaterThanOrEqualTo(4);

      // Rows cannot be rolled back, so a rollback has to say that it leaves them.
      boolean rows = fixture.contains("TableSink");
      drover.run(site.command("rollback", "--run-id", "resumed", "--yes"));
      for (String run : syncs ? List.of("first") : List.of("killed", "first")) {
        Product.Result rollback = drover.run(site.command("rollback", "--run-id", run, "--yes"));
        assertThat(rollback.exit()).as("%s", rollback).isEqualTo(rows ? 1 : 0);
      }
      assertCopies(site, rows ? copies : 0);
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void reachesSignOffWithoutRewritingWhatWasDelivered(Path file) throws Exception {
    String fixture = Files.readString(file);
    assertSameRules(file, Section.parse(fixture));
    try (Site site = new Site(folder, fixture)) {
      site.restore(fixture);
      drover.run(site.command("run")).succeeded();
      long copies = copies(site.sections(), ITEMS.get(0));
      if (drover.run(site.command("signoff")).exit() != 0) {
        assertThat(drover.run(site.command("run", "--redeliver")).succeeded().json())
            .containsEntry("bytes", 0)
            .containsEntry("rows", 0);
      }
      if (fixture.contains("CmisSink")) {
        // The map does not say what is to become of the files' dates, which the repository sets
        // itself.
        drover
            .run(
                site.command(
                    "accept", "--reservation", "notCopied", "--reason", "No dates are needed."))
            .succeeded();
      }
      assertThat(drover.run(site.command("signoff")).succeeded().json())
          .containsEntry("signedOff", true);
      assertCopies(site, copies);
    }
  }

  /** Otherwise an upgrade would put every delivery under older rules. 0.1.0's are converted. */
  private static void assertSameRules(Path file, List<Section> fixture) {
    if (!file.startsWith("0.1.0")) {
      assertThat(fixture)
          .filteredOn(section -> section.get("store").equals("rules"))
          .containsExactly(RuleHashes.pinned(fixture));
    }
  }

  private static void assertCopies(Site site, long copies) throws Exception {
    List<Section> sections = site.sections();
    for (String item : ITEMS) {
      assertThat(copies(sections, item)).as(item).isEqualTo(copies);
    }
  }

  /** How often the targets hold an item's text. */
  private static long copies(List<Section> sections, String item) {
    Pattern text = Pattern.compile("The text of " + item);
    return sections.stream()
        .filter(section -> !section.name().startsWith("source"))
        .mapToLong(section -> text.matcher(section.text()).results().count())
        .sum();
  }
}
