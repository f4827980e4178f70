package dev.drover.files.export;

import dev.drover.api.Context;
import dev.drover.api.DroverException;
import dev.drover.api.Receipt;
import dev.drover.api.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One look at a file that all receipts share, which then serves a whole verification. */
final class Inspection {
  /** What the file says of one receipt. */
  @FunctionalInterface
  interface Judge {
    Verdict of(Receipt receipt);

    /** For a fault that is no one document's. It is counted once, against the first. */
    static Judge once(String fault) {
      AtomicBoolean told = new AtomicBoolean();
      return receipt -> told.getAndSet(true) ? Verdict.same() : Verdict.different(fault);
    }
  }

  @FunctionalInterface
  interface Look {
    Judge at(Context context) throws IOException;
  }

  private final Look look;
  private String runId = "";
  private @Nullable Judge judge;

  Inspection(Look look) {
    this.look = look;
  }

  synchronized Judge judge(Context context) {
    if (judge == null || !runId.equals(context.runId())) {
      runId = context.runId();
      try {
        judge = look.at(context);
      } catch (IOException | UncheckedIOException e) {
        judge = receipt -> Verdict.unreadable(DroverException.reason(e));
      }
    }
    return judge;
  }
}
