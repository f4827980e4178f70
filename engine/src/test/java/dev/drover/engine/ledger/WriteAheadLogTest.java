package dev.drover.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteAheadLogTest {
  @TempDir Path folder;

  @Test
  void anInterruptedThreadStillCommits() {
    try (Ledger ledger = Ledger.open(folder.resolve("ledger.db"))) {
      Thread.currentThread().interrupt();
      try {
        ledger.durably(() -> ledger.database.update("CREATE TABLE kept (n)"));
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      assertThat(ledger.database.update("INSERT INTO kept VALUES (1)")).isEqualTo(1);
    }
  }

  @Test
  void theLogIsFoundBehindALink() throws IOException {
    Path real = Files.createFile(Files.createDirectory(folder.resolve("disk")).resolve("real.db"));
    try (Ledger ledger = Ledger.open(Files.createSymbolicLink(folder.resolve("link.db"), real))) {
      assertThat(ledger.database.update("INSERT INTO memory VALUES (1, '', '', '')")).isEqualTo(1);
    }
  }

  @Test
  void aLogThatCannotBeOpenedFailsOnlyThatFlush() throws IOException {
    Path database = Files.createFile(folder.resolve("ledger.db"));
    try (WriteAheadLog log = new WriteAheadLog(database)) {
      assertThatThrownBy(log::flush).isInstanceOf(NoSuchFileException.class);
      Files.createFile(folder.resolve("ledger.db-wal"));
      assertThatCode(log::flush).doesNotThrowAnyException();
    }
  }
}
