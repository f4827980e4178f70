package dev.drover.api;

import java.util.List;

/**
 * One entry of a document's access list.
 *
 * @param rights in the source's words, such as {@code read} or {@code change_location}
 */
public record Permission(Kind kind, String principal, List<String> rights) {
  public Permission {
    rights = List.copyOf(rights);
  }

  /** All but {@link #ALLOW} take access away, so a sink that drops them widens it. */
  public enum Kind {
    ALLOW,
    RESTRICT,
    /** A user must be in this group. */
    REQUIRED_GROUP,
    /** A user must be in at least one of the groups of this kind. */
    REQUIRED_GROUP_SET
  }
}
