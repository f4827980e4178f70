package dev.drover.smb.sink;

import dev.drover.smb.acl.AccessList;
import dev.drover.smb.share.Facts;
import dev.drover.smb.share.RemoteFile;
import dev.drover.store.Store;
import java.util.Map;

/** What was at a path of the share when Drover looked. */
record Seen(Facts facts, AccessList access) implements Store.Stat {
  static final Seen LINK = new Seen(new Facts(-1, 0, 0, 0, 0, 0), AccessList.UNKNOWN);

  static Seen of(RemoteFile file) {
    return new Seen(file.facts(), file.access());
  }

  @Override
  public long size() {
    return facts.isFolder() ? -1 : facts.size();
  }

  @Override
  public String token() {
    return facts.version();
  }

  @Override
  public Map<String, String> description() {
    return Map.of("owner", access.owner(), "permissions", String.join("; ", access.effects(false)));
  }

  boolean isStill(Store.Stat earlier) {
    return token().equals(earlier.token()) && access.equals(((Seen) earlier).access());
  }
}
