package dev.drover.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.engine.Drover;
import dev.drover.engine.ledger.Verification;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingTest {
  @Test
  void runsAndVerifiesAMapInAFewLines(@TempDir Path folder) {
    Path map = Path.of("../maps/share-to-files.json");
    Map<String, String> parameters =
        Map.of("share", "../maps/samples/invoices/scans", "out", folder.resolve("copy").toString());
    try (Drover drover = Drover.open(folder.resolve("state"))) {
      assertThat(drover.run(map, parameters).delivered()).isEqualTo(3);
      assertThat(drover.verify(map, parameters)).isEqualTo(new Verification(3, 0, 0, 0));
    }
  }
}
