package dev.drover.cmis.sink;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.api.Write;
import dev.drover.cmis.connection.RepositoryObject;
import dev.drover.cmis.connection.RepositoryReader;
import dev.drover.cmis.sink.DeliveredObject.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.chemistry.opencmis.commons.PropertyIds;

/**
 * Delivers an object by leaving it as it is: one that is right already, an older version, or
 * someone else's twin.
 */
record KeptObjects(
    CmisSink.Options options, RepositoryReader repository, AclMapper access, Context context) {
  /** An adopted document is held only to what agreed with its original when it was adopted. */
  static boolean asksNothingNew(DeliveredObject old, DeliveredObject wanted) {
    DeliveredObject.Marks before = old.marks();
    DeliveredObject.Marks now = wanted.marks();
    if (old.adopted()) {
      return now.properties().entrySet().containsAll(before.properties().entrySet())
          && old.path().equals(wanted.path())
          && (before.access() == null || before.access().equals(now.access()));
    }
    return before.properties().equals(now.properties())
        && before.secondaryTypes().equals(now.secondaryTypes())
        && Objects.equals(before.access(), now.access())
        && old.filing().paths().equals(wanted.filing().paths());
  }

  /** Repositories do not let an older version change. */
  PlannedChange leave(
      Write write,
      PlannedChange wanted,
      DeliveredObject old,
      RepositoryObject live,
      boolean newContent) {
    if (newContent || (write.repair() && !old.marks().differingFrom(live).isEmpty())) {
      throw new ItemException(
          "old-version",
          ("Version %s of %s differs from the source's, and only the newest can be changed. Delete"
                  + " the document there, then run verify --repair.")
              .formatted(live.text(PropertyIds.VERSION_LABEL), old.path()));
    }
    DeliveredObject.Marks marks = wanted.entry().marks();
    Set<String> differing = new TreeSet<>(marks.differingFrom(live));
    // Labels such as CURRENT move on to the next version, and the name may be an alternative.
    differing.remove(options.keep().getOrDefault(PropertyIds.VERSION_LABEL, ""));
    differing.remove(PropertyIds.NAME);
    if (!differing.isEmpty()) {
      context.flag(
          "Version %s of %s is no longer the newest, and keeps its earlier %s."
              .formatted(
                  live.text(PropertyIds.VERSION_LABEL), old.path(), String.join(", ", differing)));
    }
    return wanted.withoutBody().with(old);
  }

  /** Takes an object as it is. Only what already agrees is verified later. */
  PlannedChange adopt(PlannedChange wanted, RepositoryObject twin, int index) {
    DeliveredObject entry = wanted.entry();
    Map<String, String> agreeing = new TreeMap<>(entry.marks().properties());
    List<String> differing = new ArrayList<>(entry.marks().differingFrom(twin));
    differing.forEach(agreeing::remove);
    Map<String, List<String>> grants = entry.marks().access();
    if (grants != null
        && twin.isLatest()
        && access.difference(repository.accessList(twin), grants).isPresent()) {
      differing.add("permissions");
      grants = null;
    }
    if (!differing.isEmpty()) {
      context.flag(
          "%s was already there, and keeps its own %s."
              .formatted(entry.path(), String.join(", ", differing)));
    }
    DeliveredObject.Filing filing =
        new DeliveredObject.Filing(
            entry.filing().part(), List.of(entry.path()), entry.filing().held());
    DeliveredObject.Marks marks = new DeliveredObject.Marks(agreeing, List.of(), grants, "");
    return wanted.with(
        new DeliveredObject(twin.id(), index, Action.NONE, true, filing, entry.digest(), marks));
  }
}
