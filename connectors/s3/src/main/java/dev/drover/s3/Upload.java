package dev.drover.s3;

import dev.drover.api.Spool;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object that is to be written.
 *
 * @param body null if only its metadata changes
 * @param replaces the ETag that the key must still have; null if the key must be free
 */
record Upload(
    Delivery.Piece piece,
    @Nullable Spool body,
    String mimeType,
    Map<String, String> metadata,
    @Nullable String replaces) {

  String key() {
    return piece.key();
  }

  Upload replacing(String etag) {
    return new Upload(piece, body, mimeType, metadata, etag);
  }
}
