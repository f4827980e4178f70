package dev.drover.transform;

import dev.drover.api.Context;
import dev.drover.api.ItemException;

/** What becomes of a document that a step finds fault with. */
enum OnFailure {
  /** Its item fails. */
  FAIL,
  /** It goes on, and the report says what was wrong. */
  FLAG;

  void handle(String kind, String message, Context context) {
    if (this == FAIL) {
      throw new ItemException(kind, message);
    }
    context.flag(message);
  }
}
