package dev.drover.store.remote;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.store.Put;
import dev.drover.store.Store;
import java.io.IOException;
import java.util.function.Function;

/** Bytes that wait in a spool until they are sent. */
public record Spooled(Spool spool, Digest digest) implements Store.Body {
  public static Spooled of(Bytes bytes, Context context) throws IOException {
    Spool spool = context.spool(bytes);
    return new Spooled(spool, spool.digest());
  }

  /**
   * What a put has to send, in a store that does not copy by itself.
   *
   * @param stored gives the bytes at a target, if the put has no body
   */
  public static Spool contentOf(Put put, Function<String, Bytes> stored, Context context)
      throws IOException {
    if (put.body() instanceof Spooled body) {
      return body.spool();
    }
    String from = put.source().piece().target();
    Spool spool = context.spool(stored.apply(from));
    if (!spool.digest().equals(put.piece().digest())) {
      throw ItemException.conflict(from);
    }
    return spool;
  }
}
