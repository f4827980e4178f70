package dev.drover.engine.ledger;

import dev.drover.api.Claims;
import java.util.ArrayList;
import java.util.List;

/** One document's claims. They need no disk flush: the intent that relies on them brings one. */
record ClaimedNames(Database database, Delivery.Key owner) implements Claims {
  private static final Delivery.Key EVERYONE = new Delivery.Key(0, 0, "");

  @Override
  public boolean claim(List<String> names) {
    return database.quickly(() -> take(names, owner));
  }

  @Override
  public boolean share(String name) {
    return database.quickly(() -> take(List.of(name), EVERYONE));
  }

  @Override
  public void release(List<String> names) {
    database.quickly(
        () -> {
          drop(names);
          return true;
        });
  }

  private boolean take(List<String> names, Delivery.Key taker) {
    List<String> added = new ArrayList<>();
    for (String name : names) {
      Object[] row = {name, taker.item(), taker.sink(), taker.document()};
      if (database.update(
              "INSERT INTO claims (name, item, sink, document) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
              row)
          == 1) {
        added.add(name);
      } else if (database.number(
              "SELECT count(*) FROM claims WHERE name = ? AND item = ? AND sink = ? AND document = ?",
              row)
          == 0) {
        drop(added);
        return false;
      }
    }
    return true;
  }

  private void drop(List<String> names) {
    database.updateEach(
        "DELETE FROM claims WHERE name = ? AND item = ? AND sink = ? AND document = ?",
        names,
        name -> Database.values(name, owner.item(), owner.sink(), owner.document()));
  }
}
