package dev.drover.cmis.sink;

import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.ItemException;
import dev.drover.api.Receipt;
import dev.drover.api.Version;
import dev.drover.api.Write;
import dev.drover.builtin.RunContext;
import dev.drover.cmis.connection.RepositoryObject;
import dev.drover.cmis.connection.RepositoryReader;
import dev.drover.cmis.sink.DeliveredObject.Action;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.chemistry.opencmis.commons.PropertyIds;

/**
 * Compares a wanted object with what the repository has, and says how to get from one to the other.
 */
final class Reconciler {

  private final RepositoryReader repository;
  private final NameResolver names;
  private final Context context;
  private final LatestVersions latest;
  private final ChangeGuard guard;
  private final KeptObjects kept;

  /** The newest version of each series in this batch, which {@link #latest} does not have yet. */
  private final Map<String, DeliveredObject> staged = new HashMap<>();

  /** The series in this batch whose current version has passed. */
  private final Set<String> headed = new HashSet<>();

  Reconciler(
      CmisSink.Options options, RepositoryReader repository, NameResolver names, Context context) {

    this.repository = repository;
    this.names = names;
    this.context = context;
    this.latest = new LatestVersions(context.memory());
    AclMapper access = new AclMapper(options, repository, context);
    this.guard = new ChangeGuard(repository, access, context);
    this.kept = new KeptObjects(options, repository, access, context);
  }

  /**
   * The change that delivers an object.
   *
   * @param series empty unless the object is a version
   * @param old what an earlier delivery of the same object left
   * @param partial whether that delivery was cut short
   */
  PlannedChange change(
      Write write,
      PlannedChange wanted,
      String series,
      Optional<DeliveredObject> old,
      boolean partial)
      throws IOException {
    Version version = write.document().version();
    if (version != null && !series.isEmpty() && version.current()) {
      headed.add(series);
    } else if (headed.contains(series)) {
      context.flag(
          "A later version is not the source's current one. In the repository it is the newest, so its content, name, folders and permissions are the ones that show.");
      context.warn(
          "In some series the newest version is not the source's current one. The report names them.");
    }
    if (old.isEmpty()) {
      Optional<DeliveredObject> newest = newest(series);
      return newest.isEmpty()
          ? create(write, wanted, series)
          : append(write, wanted, series, newest.get());
    }
    Optional<RepositoryObject> live = repository.byId(old.get().id());
    if (live.isPresent()) {
      return update(write, wanted, series, old.get(), live.get(), partial);
    }
    if (!write.repair()) {
      throw conflict(old.get());
    }
    return restore(write, wanted, series, old.get());
  }

  /** Notes a change that will be published. */
  void staged(String series, DeliveredObject entry) {
    boolean isNewest = newest(series).filter(newest -> newest.index() > entry.index()).isEmpty();
    if (!series.isEmpty() && (isNewest || isNew(entry))) {
      staged.put(series, entry);
    }
  }

  private PlannedChange create(Write write, PlannedChange wanted, String series)
      throws IOException {
    NameResolver.Placement placement =
        names.place(
            write,
            wanted.entry().filing(),
            List.of(),
            occupant -> {
              boolean first = !series.isEmpty() && occupant.isDocument();
              RepositoryObject twin = first ? repository.versions(occupant).get(0) : occupant;
              return repository.holds(twin, wanted.entry().digest())
                  ? Optional.of(twin)
                  : Optional.empty();
            });
    PlannedChange filed = wanted.filed(placement.filing());
    return placement.twin().isEmpty() ? filed : kept.adopt(filed, placement.twin().get(), 0);
  }

  /** A version that the repository does not have from Drover yet. */
  private PlannedChange append(
      Write write, PlannedChange wanted, String series, DeliveredObject newest) throws IOException {
    int index = newest.index() + 1;
    if (!isNew(newest)) {
      List<RepositoryObject> versions = repository.versions(newest.id());
      if (versions.isEmpty() && !staged.containsKey(series) && isOldest(write)) {
        // The series was removed, and its receipts with it.
        latest.reset(series, Optional.empty());
        return create(write, wanted, series);
      }
      if (versions.size() > index
          && repository.holds(versions.get(index), wanted.entry().digest())) {
        return kept.adopt(wanted.filed(newest.filing()), versions.get(index), index);
      }
      if (versions.size() != index) {
        throw conflict(newest);
      }
      ChangeGuard.checkCanFollow(versions.get(index - 1), wanted);
      // The new version's permissions may be the whole series', and would undo someone's.
      if (newest.action() == Action.NONE
          && guard.isAccessEdited(newest, wanted, versions.get(index - 1))) {
        throw conflict(newest);
      }
    }
    return placed(write, wanted, newest).doing(Action.CHECK_IN, "", index);
  }

  private PlannedChange update(
      Write write,
      PlannedChange wanted,
      String series,
      DeliveredObject old,
      RepositoryObject found,
      boolean partial)
      throws IOException {
    Digest digest = wanted.entry().digest();
    boolean newContent =
        write.repair() ? !repository.holds(found, digest) : !old.digest().equals(digest);
    Version version = write.document().version();
    boolean superseded =
        !series.isEmpty()
            && (latest.newest(series).filter(newest -> newest.index() > old.index()).isPresent()
                || (partial && !found.isLatest()));
    // A version that is about to be superseded is left alone too, unless it has to be written.
    if (superseded
        || (!series.isEmpty()
            && version != null
            && !version.current()
            && !(partial || newContent || write.repair()))) {
      // The next version would replace what someone has edited. Its name may be that version's own.
      if (!superseded
          && ChangeGuard.edits(old, wanted, found).anyMatch(id -> !id.equals(PropertyIds.NAME))) {
        throw conflict(old);
      }
      if (RunContext.of(context).redeliver() && !old.path().equals(wanted.entry().path())) {
        // The first version claims a series' names. The newest, which comes next, is about to leave
        // them.
        names.release(write, old.filing().held());
      }
      return kept.leave(write, wanted, old, found, newContent);
    }

    List<RepositoryObject> versions = repository.versions(found);
    RepositoryObject live = versions.get(versions.size() - 1);
    ChangeGuard.checkCanFollow(live, wanted);
    ObjectSnapshot seen = ObjectSnapshot.of(live, repository);
    boolean edited =
        !partial
            && (!live.id().equals(old.id())
                || ChangeGuard.edits(old, wanted, live).findAny().isPresent()
                || guard.isAccessEdited(old, wanted, live));
    if (newContent || write.repair()) {
      boolean asLeft = repository.holds(live, old.digest());
      // An update that was refused halfway may have got this far.
      newContent = asLeft ? !old.digest().equals(digest) : !repository.holds(live, digest);
      edited |= !asLeft && newContent;
    }
    PlannedChange placed = placed(write, wanted, old).of(seen);
    if (edited) {
      if (old.adopted() && write.previous().orElseThrow().effect() != Receipt.Effect.ADOPTED) {
        guard.displace(write, old, live, Write.Found.ADOPTED);
      }
      guard.displace(write, old, live, Write.Found.EDITED);
      if (!write.repair()) {
        throw conflict(old);
      }
    } else if (!newContent
        && !partial
        && KeptObjects.asksNothingNew(old, placed.entry())
        && (old.adopted() || !write.repair())) {
      return wanted.withoutBody().with(old);
    } else if (!partial || newContent || old.adopted()) {
      guard.displace(write, old, live, old.adopted() ? Write.Found.ADOPTED : Write.Found.OWN);
    }
    if (newContent && placed.form().versionable()) {
      return placed.doing(Action.CHECK_IN, live.id(), versions.size());
    }
    PlannedChange change = placed.doing(Action.UPDATE, live.id(), versions.size() - 1);
    return newContent ? change : change.withoutBody();
  }

  /** Repairs an object that has been deleted. */
  private PlannedChange restore(
      Write write, PlannedChange wanted, String series, DeliveredObject old) throws IOException {
    DeliveredObject pending = staged.get(series);
    if (pending != null && isNew(pending)) {
      return append(write, wanted, series, pending);
    }
    boolean seriesGone =
        latest.newest(series).flatMap(newest -> repository.byId(newest.id())).isEmpty();
    if (series.isEmpty() || (isOldest(write) && seriesGone)) {
      return create(write, wanted, series);
    }
    Optional<DeliveredObject> predecessor =
        Optional.ofNullable(write.document().version())
            .map(Version::previous)
            .flatMap(RunContext.of(context)::receipt)
            .map(receipt -> DeliveredObjects.of(receipt).main());
    if (predecessor.isEmpty()
        || repository.versions(predecessor.get().id()).size() != old.index()
        || !seriesGone) {
      throw new ItemException(
          "old-version",
          ("A version of %s has been deleted, and cannot be put back in its order. Delete the whole"
                  + " document there, then run verify --repair.")
              .formatted(old.path()));
    }
    return placed(write, wanted, old).doing(Action.CHECK_IN, predecessor.get().id(), old.index());
  }

  private PlannedChange placed(Write write, PlannedChange wanted, DeliveredObject before)
      throws IOException {
    NameResolver.Placement placement =
        names.place(
            write, wanted.entry().filing(), before.filing().held(), NameResolver.SameNamed.NEVER);
    return wanted.filed(placement.filing()).after(before);
  }

  private Optional<DeliveredObject> newest(String series) {
    return Optional.ofNullable(staged.get(series)).or(() -> latest.newest(series));
  }

  private static boolean isNew(DeliveredObject entry) {
    return entry.action() == Action.CREATE || entry.action() == Action.CHECK_IN;
  }

  private static boolean isOldest(Write write) {
    Version version = write.document().version();
    return version == null || version.previous() == null;
  }

  private ItemException conflict(DeliveredObject entry) {
    return ItemException.conflict(repository.session().url(entry.path()));
  }
}
