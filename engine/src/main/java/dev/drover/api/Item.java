package dev.drover.api;

/**
 * What a source lists: a message, a file, a version tree, a chunk of a table. The ledger keeps all
 * of this, and hands it back when the item is to be read, perhaps in another process.
 *
 * @param key identifies the item within its job, in every run
 * @param label how a person would find it, such as {@code index.csv line 17}. A key that is listed
 *     twice under one label is one item; under two labels, the second fails as a repeated key
 * @param contentVersion changes when the content does
 * @param metadataVersion changes when anything else that reaches the document does
 * @param size bytes, as a hint for planning only
 * @param group what the item is batched with
 * @param data whatever else the source needs to read it
 */
public record Item(
    String key,
    String label,
    String contentVersion,
    String metadataVersion,
    long size,
    Group group,
    String data) {

  /**
   * Items that can share a batch: a mail folder, a table. List a group's items together.
   *
   * @param limit the most batches of this group that may run at once
   */
  public record Group(String name, int limit) {
    public static final Group NONE = of("");

    /** A group with no limit. */
    public static Group of(String name) {
      return new Group(name, Integer.MAX_VALUE);
    }
  }

  /** An item that is labelled by its key, and never changes. */
  public static Item of(String key) {
    return new Item(key, key, "", "", 0, Group.NONE, "");
  }

  public Item withLabel(String label) {
    return new Item(key, label, contentVersion, metadataVersion, size, group, data);
  }

  public Item withVersions(String contentVersion, String metadataVersion) {
    return new Item(key, label, contentVersion, metadataVersion, size, group, data);
  }

  public Item withSize(long size) {
    return new Item(key, label, contentVersion, metadataVersion, size, group, data);
  }

  public Item withGroup(Group group) {
    return new Item(key, label, contentVersion, metadataVersion, size, group, data);
  }

  public Item withData(String data) {
    return new Item(key, label, contentVersion, metadataVersion, size, group, data);
  }
}
