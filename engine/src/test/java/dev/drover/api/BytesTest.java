package dev.drover.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BytesTest {
  @ParameterizedTest
  @ValueSource(longs = {3, -1})
  void aWholeDownloadEndsQuietly(long announced) throws IOException {
    assertThat(Bytes.ofLength(new ByteArrayInputStream(new byte[3]), announced).readAllBytes())
        .hasSize(3);
  }

  @Test
  void aShortDownloadThrows() {
    assertThatThrownBy(
            () -> Bytes.ofLength(new ByteArrayInputStream(new byte[3]), 4).readAllBytes())
        .isInstanceOf(EOFException.class)
        .hasMessageContaining("3 of 4");
  }
}
