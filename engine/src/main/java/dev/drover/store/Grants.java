package dev.drover.store;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.api.Permission;
import dev.drover.support.Json;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * A document's access list for a store that can only grant, and only by level. It never grants more
 * than the source did.
 *
 * <p>A store calls {@link #of} and {@link PermissionMark#on} in {@link Store#describe}, applies the
 * marked entries in {@link Store#put}, and gives what it reads back to {@link
 * PermissionMark#difference} in {@link Store#difference}.
 *
 * @param levels by principal. If it is empty, nobody is let in
 */
public record Grants(Map<String, Level> levels) {
  /** Each includes those before it. */
  public enum Level {
    READ,
    WRITE,
    FULL
  }

  /** What a sink's {@code permissions} option can say. */
  public enum Policy {
    EXACT,
    GRANTS_ONLY,
    SKIP
  }

  /** The text of that option. */
  public static final String OPTION =
      "exact fails an item whose access list denies something; grantsOnly leaves denials out and flags it; skip lets every copy inherit from its folder.";

  /**
   * The rights of NTFS, Documentum, CMIS and SharePoint that amount to a level. Lesser ones grant
   * nothing.
   */
  private static final Map<String, Level> LEVELS =
      Map.of(
          "read",
          Level.READ,
          "relate",
          Level.READ,
          "version",
          Level.READ,
          "cmis:read",
          Level.READ,
          "write",
          Level.WRITE,
          "delete",
          Level.WRITE,
          "cmis:write",
          Level.WRITE,
          "full_control",
          Level.FULL,
          "owner",
          Level.FULL,
          "cmis:all",
          Level.FULL);

  public Grants {
    levels = Collections.unmodifiableMap(new TreeMap<>(levels));
  }

  /**
   * Empty if the list is, or the policy skips it.
   *
   * @param target what the messages call the store
   * @throws ItemException if the list denies something, unless the policy accepts that
   */
  public static Optional<Grants> of(
      List<Permission> list, Policy policy, String target, Context context) {
    if (list.isEmpty() || policy == Policy.SKIP) {
      return Optional.empty();
    }
    Map<String, Level> levels = new HashMap<>();
    for (Permission entry : list) {
      if (entry.inheritance().contains(Permission.Inheritance.ONLY_BELOW)) {
        continue;
      }
      if (entry.kind() != Permission.Kind.ALLOW) {
        cannotExpress(entry, policy, target, context);
        continue;
      }
      for (String right : entry.rights()) {
        Level level = LEVELS.get(right);
        if (level != null) {
          levels.merge(entry.principal(), level, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
      }
    }
    return Optional.of(new Grants(levels));
  }

  /**
   * Fails the document for an entry that takes access away and that the store has no word for, or
   * flags it if the policy accepts that.
   */
  public static void cannotExpress(
      Permission entry, Policy policy, String target, Context context) {
    String what = "the %s entry for %s".formatted(Json.name(entry.kind()), entry.principal());
    if (policy != Policy.GRANTS_ONLY) {
      throw new ItemException(
          "permissions",
          "%s cannot express %s, and leaving it out would widen access. Set the sink's permissions to \"grantsOnly\" to accept that."
              .formatted(target, what));
    }
    context.flag(
        "%s cannot express %s. It was left out, which widens access.".formatted(target, what));
  }

  /** The level that a right amounts to; empty for a lesser one. */
  public static Optional<Level> levelOf(String right) {
    return Optional.ofNullable(LEVELS.get(right));
  }

  /** The same for a store whose highest level is lower. */
  public Grants atMost(Level highest) {
    Map<String, Level> lowered = new HashMap<>(levels);
    lowered.replaceAll((principal, level) -> level.compareTo(highest) > 0 ? highest : level);
    return new Grants(lowered);
  }

  /** As a {@link PermissionMark} has them, such as {@code read for ada@example.org}. */
  public List<String> entries() {
    return levels.entrySet().stream()
        .map(each -> Json.name(each.getValue()) + " for " + each.getKey())
        .toList();
  }
}
