package dev.drover.store;

import dev.drover.api.Receipt;
import dev.drover.api.Write;
import java.util.List;
import java.util.Map;

/**
 * What has to be done to deliver one document.
 *
 * @param pieces as the intent has them
 * @param kept those that are there already
 * @param obsolete the earlier objects that are deleted once the pieces are durable
 * @param before the earlier pieces. One that has been handed over is no longer adopted
 * @param interim whether it waits under another name than it wants
 */
record Changes(
    Write write,
    List<Piece> pieces,
    Map<Piece, Wanted> kept,
    List<Put> puts,
    List<Sighting> obsolete,
    List<Piece> before,
    boolean interim,
    Receipt intent) {
  Changes(
      Write write,
      List<Piece> pieces,
      Map<Piece, Wanted> kept,
      List<Put> puts,
      List<Sighting> obsolete,
      List<Piece> before,
      boolean interim) {
    this(
        write,
        pieces,
        kept,
        puts,
        obsolete,
        before,
        interim,
        Receipts.withInterim(
            Receipts.intent(pieces, write.previous().orElse(null), before), interim));
  }

  Receipt receipt(List<Piece> written) {
    return before.isEmpty() && written.equals(pieces)
        ? intent
        : Receipts.withInterim(Receipts.of(written, write.previous().orElse(null)), interim);
  }
}
