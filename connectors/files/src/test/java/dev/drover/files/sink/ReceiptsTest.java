package dev.drover.files.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.Digest;
import dev.drover.api.Receipt;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
  @Test
  void readsTheDetailThatFormatOneStores() {
    Receipt intent =
        Receipt.of("/out/a", new Digest("new", 3))
            .withDetail("{\"adopted\":true,\"before\":[[\"/out/b\",\"old\",2,false]]}");
    assertThat(Receipts.pieces(intent))
        .containsExactly(new Piece(Path.of("/out/a"), new Digest("new", 3), true));
    assertThat(Receipts.before(intent))
        .containsExactly(new Piece(Path.of("/out/b"), new Digest("old", 2), false));
  }
}
