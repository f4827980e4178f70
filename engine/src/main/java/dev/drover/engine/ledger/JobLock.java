package dev.drover.engine.ledger;

/** The right to work on a job. */
public interface JobLock extends AutoCloseable {
  @Override
  void close();
}
