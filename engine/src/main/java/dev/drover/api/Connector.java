package dev.drover.api;

import java.io.IOException;
import java.util.List;

/**
 * Something that a map names by {@code type}: a connection, a source, a transformer or a sink.
 *
 * <p>A connector is a record whose components are its {@link Option options}, or a class whose only
 * constructor takes such a record. It carries a {@link Description} and need not be public. Making
 * one must be quick and must not connect. One instance serves one run, from many threads; what
 * belongs to a single thread lives in a session or a {@link Sink.Batch}.
 *
 * <p>Connectors never retry. They throw a {@link DroverException} that says which kind of failure
 * it was. An {@link java.io.IOException} counts as transient, and any other exception fails the
 * item.
 */
public sealed interface Connector permits Connection, Source, Transformer, Sink {
  /** Checks what the options' types and bounds cannot, without connecting. */
  default void validate(Validation validation) {}

  /** Advice for the {@code doctor} command, a sentence each. May connect, and writes nothing. */
  default List<String> diagnose(Context context) throws IOException {
    return List.of();
  }
}
