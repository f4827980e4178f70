package dev.drover.api;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One stream of bytes of a document.
 *
 * @param mimeType without parameters; {@link #UNKNOWN_TYPE} if the source does not say
 * @param size as the source declares it, which may be wrong; negative if unknown
 * @param attributes what tells it from the document's other contents: {@code format}, {@code page},
 *     {@code modifier}, and {@code extension} (without a dot) for naming it
 */
public record Content(
    Role role, String mimeType, long size, Map<String, String> attributes, Bytes bytes) {

  public static final String UNKNOWN_TYPE = "application/octet-stream";

  public Content {
    attributes = Collections.unmodifiableMap(new TreeMap<>(attributes));
  }

  /** A document has at most one primary content, and it comes first. */
  public enum Role {
    PRIMARY,
    PAGE,
    RENDITION
  }

  public static Content primary(String mimeType, long size, Bytes bytes) {
    return new Content(Role.PRIMARY, mimeType, size, Map.of(), bytes);
  }

  public Content withMimeType(String mimeType) {
    return new Content(role, mimeType, size, attributes, bytes);
  }

  public Content withBytes(Bytes bytes) {
    return new Content(role, mimeType, size, attributes, bytes);
  }
}
