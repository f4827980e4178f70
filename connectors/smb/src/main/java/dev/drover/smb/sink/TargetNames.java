package dev.drover.smb.sink;

import dev.drover.api.Claims;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.Statuses;
import dev.drover.smb.share.Opening;
import dev.drover.smb.share.RemoteFile;
import dev.drover.smb.share.Share;
import dev.drover.smb.share.ShareLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Tells which names in the share are taken, where it can from one listing of each folder. */
record TargetNames(Share share, TargetCache cache) {
  boolean hasLookAlike(String path) {
    String name = ShareLocation.name(path);
    return namesBeside(path)
        .map(names -> names.get(Claims.fold(name)))
        .filter(listed -> !listed.equals(name))
        .isPresent();
  }

  boolean blocksFolder(String path) {
    if (!mayExist(path)) {
      return false;
    }
    Reply<RemoteFile> found = RemoteFile.folders(share, List.of(path)).get(0);
    return found.is(Statuses.LINK)
        || (found.refusal().isEmpty() && !found.get().facts().isFolder());
  }

  /** A name with a tilde may be the short name of another, which no listing shows. */
  boolean mayExist(String path) {
    return ShareLocation.name(path).contains("~")
        || namesBeside(path)
            .map(names -> names.containsKey(Claims.fold(ShareLocation.name(path))))
            .orElse(true);
  }

  private Optional<Map<String, String>> namesBeside(String path) {
    return cache.names(ShareLocation.parent(path), share.place().directory(), this::namesIn);
  }

  private Optional<Map<String, String>> namesIn(String folder) {
    Reply<Share.Handle> open = share.open(folder, Opening.LIST);
    Map<String, String> names = new ConcurrentHashMap<>();
    Reply<List<Share.Entry>> page = open.then(share::entries);
    while (page.refusal().isEmpty()
        && !page.get().isEmpty()
        && names.size() < TargetCache.MOST_IN_FOLDER) {
      page.get().forEach(entry -> names.put(Claims.fold(entry.name()), entry.name()));
      page = open.then(share::entries);
    }
    boolean whole = open.is(Statuses.MISSING) || (page.refusal().isEmpty() && page.get().isEmpty());
    open.then(share::close);
    return whole ? Optional.of(names) : Optional.empty();
  }
}
