package dev.drover.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;

class DurableTest {
  /**
   * Java's own modules stand in for Windows: they have no modes, and cannot be opened for writing.
   */
  @Test
  void aReadOnlyFileIsLeftAloneWhereFlushingNeedsWriteAccess() {
    Path readOnly = Path.of(URI.create("jrt:/java.base/java/lang/Object.class"));
    assertThat(OwnerOnly.hasModes(readOnly)).isFalse();
    assertThatException()
        .isThrownBy(() -> FileChannel.open(readOnly, StandardOpenOption.WRITE).close());

    assertThatNoException().isThrownBy(() -> Durable.flush(readOnly));
  }

  @Test
  void aMissingFileDoesNotPassForReadOnly() throws IOException {
    try (FileSystem windows = Jimfs.newFileSystem(Configuration.windows())) {
      assertThatThrownBy(() -> Durable.flush(windows.getPath("C:\\gone.txt")))
          .isInstanceOf(NoSuchFileException.class);
    }
  }
}
