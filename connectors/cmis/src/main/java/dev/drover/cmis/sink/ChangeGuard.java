package dev.drover.cmis.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.api.Write;
import dev.drover.builtin.RunContext;
import dev.drover.cmis.connection.RepositoryObject;
import dev.drover.cmis.connection.RepositoryReader;
import dev.drover.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.chemistry.opencmis.commons.PropertyIds;
import org.apache.chemistry.opencmis.commons.data.Ace;

/** Finds what people have done to an object in the repository, before Drover changes it. */
record ChangeGuard(RepositoryReader repository, AclMapper access, Context context) {
  /** A property may also have its new value already, from an update that was refused halfway. */
  static Stream<String> edits(DeliveredObject old, PlannedChange wanted, RepositoryObject live) {
    return old.marks().differingFrom(live).stream()
        .filter(id -> !wanted.entry().marks().agrees(id, live));
  }

  /** Whether the permissions are neither those that Drover set nor those that it is to set. */
  boolean isAccessEdited(DeliveredObject old, PlannedChange wanted, RepositoryObject live) {
    Map<String, List<String>> before = old.marks().access();
    Map<String, List<String>> next = wanted.entry().marks().access();
    if (before == null || next == null) {
      return false;
    }
    List<Ace> list = repository.accessList(live);
    return access.difference(list, before).isPresent() && access.difference(list, next).isPresent();
  }

  void displace(Write write, DeliveredObject old, RepositoryObject live, Write.Found found)
      throws IOException {
    String url = repository.session().url(old.path());
    write.displace(
        url,
        found,
        out -> {
          try (InputStream in = repository.open(live)) {
            in.transferTo(out);
          }
          Map<String, Object> description =
              Map.of(
                  "properties",
                  live.properties(),
                  "permissions",
                  ObjectSnapshot.of(live, repository).access());
          RunContext.of(context)
              .setAside(
                  url + ".properties.json",
                  json -> json.write(Json.pretty(description).getBytes(UTF_8)));
        });
  }

  static void checkCanFollow(RepositoryObject live, PlannedChange wanted) {
    if (live.isCheckedOut()) {
      throw new ItemException(
          "checked-out",
          "%s is checked out by %s. Have it checked in or released, then retry."
              .formatted(live.name(), live.text(PropertyIds.VERSION_SERIES_CHECKED_OUT_BY)));
    }
    if (!live.type().equals(wanted.form().type().getId())) {
      throw new ItemException(
          "type",
          "%s has the type %s, which CMIS cannot change to %s."
              .formatted(live.name(), live.type(), wanted.form().type().getId()));
    }
  }
}
