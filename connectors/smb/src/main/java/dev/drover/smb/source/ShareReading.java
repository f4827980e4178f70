package dev.drover.smb.source;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Permission;
import dev.drover.api.Source;
import dev.drover.smb.acl.AccessList;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.Statuses;
import dev.drover.smb.share.Facts;
import dev.drover.smb.share.RemoteFile;
import dev.drover.smb.share.Share;
import dev.drover.smb.share.ShareLocation;
import dev.drover.support.MimeTypes;
import dev.drover.support.ReadAhead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One batch of an {@link SmbSource}. */
final class ShareReading {
  private static final int AT_ONCE = 64;
  private static final Map<String, Integer> ATTRIBUTES =
      new TreeMap<>(
          Map.of(
              "readOnly",
              0x1,
              "hidden",
              Facts.HIDDEN,
              "system",
              Facts.SYSTEM,
              "encrypted",
              0x4000));

  private final SmbSource source;
  private final Share share;
  private final Source.Reading reading;
  private final Context context;
  private final Map<String, Reply<RemoteFile>> folders = new HashMap<>();

  ShareReading(SmbSource source, Share share, Source.Reading reading, Context context) {
    this.source = source;
    this.share = share;
    this.reading = reading;
    this.context = context;
  }

  static List<String> attributes(Facts facts) {
    return ATTRIBUTES.entrySet().stream()
        .filter(each -> facts.has(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  void run(List<Item> items) {
    List<Item> files = new ArrayList<>();
    for (Item item : items) {
      if (item.key().endsWith("/")) {
        reading.failed(
            item,
            new ItemException(
                "unreadable-folder",
                item.label()
                    + " was not listed. Only a run lists, and a retry does not, so run the map again."));
      } else {
        files.add(item);
      }
    }
    lookAtFolders(files);
    for (List<Item> group :
        ReadAhead.groups(
            files, item -> reading.wantsContent(item) ? item.size() : 0, AT_ONCE, context)) {
      Iterator<Reply<RemoteFile>> fetched =
          RemoteFile.fetch(
                  share,
                  group.stream()
                      .map(
                          item ->
                              new RemoteFile.Wish(
                                  source.path(item),
                                  reading.wantsContent(item),
                                  source.wantsStreams()))
                      .toList())
              .iterator();
      for (Item item : group) {
        take(item, fetched.next());
      }
    }
  }

  private void lookAtFolders(List<Item> files) {
    String root = share.place().directory();
    folders.put(root, SmbSource.requireTop(share));
    List<String> below =
        files.stream()
            .flatMap(item -> foldersOf(item).stream())
            .filter(path -> !path.equals(root))
            .distinct()
            .toList();
    for (List<String> paths : ReadAhead.groups(below, path -> 0, AT_ONCE, context)) {
      Iterator<Reply<RemoteFile>> found =
          (source.followLinks() ? RemoteFile.allAt(share, paths) : RemoteFile.folders(share, paths))
              .iterator();
      paths.forEach(path -> folders.put(path, found.next()));
    }
  }

  /** The paths of the source's own folder, and of each from there to the file. */
  private List<String> foldersOf(Item item) {
    List<String> paths = new ArrayList<>(List.of(share.place().directory()));
    for (int slash = item.key().indexOf('/');
        slash >= 0;
        slash = item.key().indexOf('/', slash + 1)) {
      paths.add(ShareLocation.child(share.place().directory(), item.key().substring(0, slash)));
    }
    return paths;
  }

  private void take(Item item, Reply<RemoteFile> reply) {
    if (reply.is(Statuses.MISSING)
        || (reply.refusal().isEmpty() && reply.get().facts().isFolder())) {
      SmbSource.requireTop(share);
      reading.vanished(item);
      return;
    }
    List<AccessList> above;
    RemoteFile file;
    try {
      above =
          foldersOf(item).stream()
              .map(path -> requireNonNull(folders.get(path)).get().access())
              .toList();
      file = reply.get();
    } catch (ItemException e) {
      reading.failed(item, e);
      return;
    }
    Document document = document(item, file, above);
    // The engine has the item in hand only once it asks for the documents.
    reading.accept(
        item,
        () -> {
          sayWhatStays(item, file, above);
          return List.of(document).iterator();
        });
  }

  private static Document document(Item item, RemoteFile file, List<AccessList> above) {
    List<String> names = List.of(item.key().split("/", -1));
    String name = names.get(names.size() - 1);
    Facts facts = file.facts();

    return Document.of(item.key(), name)
        .withFolder(names.subList(0, names.size() - 1))
        .withModified(Facts.instant(facts.modified()))
        .withContent(Content.primary(MimeTypes.ofName(name), facts.size(), file.bytes()))
        .withProperty(
            Permission.OWNER, file.access().owner().isEmpty() ? null : file.access().owner())
        .withProperty(
            SmbSource.CREATED, facts.created() == 0 ? null : Facts.instant(facts.created()))
        .withProperty(SmbSource.MODIFIED, Facts.instant(facts.modified()))
        .withProperty(SmbSource.ATTRIBUTES, attributes(facts).isEmpty() ? null : attributes(facts))
        .withPermissions(file.access().permissions())
        .withFolderPermissions(above.stream().map(AccessList::permissions).toList())
        .asCatalogued();
  }

  private void sayWhatStays(Item item, RemoteFile file, List<AccessList> above) {
    for (String stream : source.lostStreams(file)) {
      context.notCopied(
          "Files have the alternate data stream '%s', which their copies lack. To go without, add it to the source's ignoreStreams."
              .formatted(stream));
    }
    if (file.access().conditional() || above.stream().anyMatch(AccessList::conditional)) {
      context.flag(
          "The permissions of %s have conditions. Such a grant was left out, and such a denial holds always."
              .formatted(item.label()));
    }
  }
}
