package dev.drover.testkit;

import dev.drover.api.Claims;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Finding;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.Verdict;
import dev.drover.api.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * As a map's last step, ends the process without warning once the sinks before it have published a
 * batch and before their receipts are stored: the worst moment for {@code kill -9}.
 */
@Description("Halts the process between a batch's writes and its receipts, for tests.")
final class Crash implements Sink {
  static final String AT_BATCH = "drover.test.crashAtBatch";

  record Options() {}

  private final AtomicInteger batches = new AtomicInteger();

  Crash(Options unused) {}

  @Override
  public String location() {
    return "crash";
  }

  @Override
  public boolean readsContent() {
    return false;
  }

  @Override
  public Batch open(Context context) {
    List<Write> writes = new ArrayList<>();
    return new Batch() {
      @Override
      public Receipt stage(Write write) {
        writes.add(write);
        return rehearse(write, context);
      }

      @Override
      public void publish() {
        if (batches.incrementAndGet() == Integer.getInteger(AT_BATCH, 0)) {
          Runtime.getRuntime().halt(137);
        }
        writes.forEach(write -> write.delivered(rehearse(write, context)));
      }

      @Override
      public void close() {
        writes.clear();
      }
    };
  }

  @Override
  public Receipt rehearse(Write write, Context context) {
    return Receipt.of(location());
  }

  @Override
  public Finding find(Receipt intent, Claims claims, Context context) {
    return new Finding.Absent();
  }

  @Override
  public Verdict verify(Receipt receipt, Context context) {
    return Verdict.unreadable("nothing is written here");
  }

  @Override
  public boolean exists(Receipt receipt, Context context) {
    return true;
  }

  @Override
  public void remove(Receipt receipt, Context context) {}
}
