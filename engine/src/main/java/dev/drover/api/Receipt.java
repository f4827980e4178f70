package dev.drover.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sink wrote for one document; or, as an intent, is about to write.
 *
 * @param target where a person finds it: an absolute path or a URL, without secrets
 * @param sha256 of the primary content, in lower-case hex; null if there is none
 * @param size of the primary content
 * @param rows for a table chunk
 * @param effect what rollback goes by
 * @param parts what else was written, such as sidecars and renditions
 * @param detail whatever else the sink needs later. Every later release must still read it
 */
public record Receipt(
    String target,
    @Nullable String sha256,
    long size,
    long rows,
    Effect effect,
    List<Part> parts,
    String detail) {

  public Receipt {
    parts = List.copyOf(parts);
  }

  /** What a write did to the target. */
  public enum Effect {
    /** Nothing was there. Only this can be rolled back. */
    CREATED,
    /** An identical copy was there, which Drover had no receipt for. */
    ADOPTED,
    /** It changed or replaced what was there. */
    UPDATED
  }

  /**
   * A further piece of a delivery.
   *
   * @param adopted whether an identical copy was already there
   */
  public record Part(String target, Digest digest, boolean adopted) {}

  /** A receipt for something newly created that has no content. */
  public static Receipt of(String target) {
    return new Receipt(target, null, 0, 0, Effect.CREATED, List.of(), "");
  }

  /** A receipt for newly created content. */
  public static Receipt of(String target, Digest digest) {
    return new Receipt(target, digest.sha256(), digest.size(), 0, Effect.CREATED, List.of(), "");
  }

  public Receipt withTarget(String target) {
    return new Receipt(target, sha256, size, rows, effect, parts, detail);
  }

  public Receipt withRows(long rows) {
    return new Receipt(target, sha256, size, rows, effect, parts, detail);
  }

  public Receipt withEffect(Effect effect) {
    return new Receipt(target, sha256, size, rows, effect, parts, detail);
  }

  public Receipt withParts(List<Part> parts) {
    return new Receipt(target, sha256, size, rows, effect, parts, detail);
  }

  public Receipt withDetail(String detail) {
    return new Receipt(target, sha256, size, rows, effect, parts, detail);
  }
}
