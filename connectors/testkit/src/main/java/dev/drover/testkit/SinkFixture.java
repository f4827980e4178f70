package dev.drover.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Digest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the test of a sink says about its target. Extend {@link SinkContract}, which has the tests.
 */
public abstract class SinkFixture {
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private Path folder = Path.of("");

  /** The step's options. Within one test, always for the same target, which starts empty. */
  protected abstract Map<String, Object> sink() throws Exception;

  /** The digest of every document's content in the target, without sidecars or other extras. */
  protected abstract List<Digest> stored() throws Exception;

  /** Removes from the target, behind Drover's back, the document that a receipt's target names. */
  protected abstract void lose(String target) throws Exception;

  /**
   * Gives the document that a receipt's target names other content, behind Drover's back, so that
   * {@link #stored} shows it. The tests that need this are skipped unless it is overridden.
   */
  protected void alter(String target) throws Exception {
    Assumptions.abort("This sink's test cannot edit its target. Override alter if users can.");
  }

  /**
   * The options of the same sink, with the same location, by which it puts every document in
   * another place. The tests of moves are skipped unless it is overridden.
   */
  protected Map<String, Object> movedSink() throws Exception {
    return Assumptions.abort(
        "This sink's test knows no other place. Override movedSink if it moves.");
  }

  /**
   * Puts something into the target behind Drover's back. The test of strays is skipped unless it is
   * overridden.
   */
  protected void addStray() throws Exception {
    Assumptions.abort("This sink's test cannot add to its target. Override addStray if it lists.");
  }

  /** True if a document's folder and name decide its target, and no server does. */
  protected boolean targetsArePaths() {
    return false;
  }

  /** False for a target that only this process can reach, so that no other can be killed on it. */
  protected boolean outlivesTheProcess() {
    return true;
  }

  /** The map's connections. */
  protected Map<String, Object> connections() throws Exception {
    return Map.of();
  }

  /** False for a target that refuses empty content. It must then fail the item. */
  protected boolean takesEmptyContent() {
    return true;
  }

  /** False for a target that keeps a document's earlier content beside its new one. */
  protected boolean replacesContent() {
    return true;
  }

  /** True for a target that shows nothing of a run until that has finished. */
  protected boolean appearsAtTheEnd() {
    return false;
  }

  /** As {@link #stored}, for a file that was set aside. */
  protected List<Digest> setAside(Path file) throws Exception {
    return List.of(Digest.of(file));
  }

  /** A folder for this test alone. */
  protected final Path folder() {
    return folder;
  }

  /** A map from the samples to the sink. All of one test's maps are the same job. */
  protected final TestMap map(List<Sample> samples) throws Exception {
    return TestMap.of(folder, Samples.source(folder, samples), List.of(sink()))
        .with("connections", connections());
  }

  @BeforeEach
  final void useFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  final void assertHolds(List<Sample> samples) throws Exception {
    assertThat(stored())
        .containsExactlyInAnyOrderElementsOf(samples.stream().map(Sample::digest).toList());
  }
}
