package dev.drover.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.control.Timings;
import dev.drover.engine.map.MigrationMap;
import dev.drover.testkit.TestMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BottleneckTest {
  @Test
  void aPilotIsNotBlamedOnListingWhatItLeftPending(@TempDir Path folder) {
    MigrationMap map =
        TestMap.of(
                folder,
                TestMap.type("FileSource", "directory", folder.resolve("share")),
                List.of(TestMap.type("FileSink", "directory", folder.resolve("out"))))
            .load();
    Map<String, Timings.StepTime> timings =
        Map.of(
            Timings.LISTING, new Timings.StepTime(10, 0), "FileSink", new Timings.StepTime(2, 100));

    assertThat(Bottleneck.of(map, timings, 1)).map(Bottleneck::activity).contains(Timings.LISTING);
    assertThat(Bottleneck.of(map, timings, 0.01)).map(Bottleneck::activity).contains("FileSink");
  }
}
