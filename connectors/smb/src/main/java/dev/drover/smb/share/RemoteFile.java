package dev.drover.smb.share;

import dev.drover.api.Bytes;
import dev.drover.api.ItemException;
import dev.drover.smb.acl.AccessList;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.Statuses;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder as it was at one moment.
 *
 * @param streams the names of its alternate data streams, if they were asked for
 * @param bytes throws if the file is no longer as it was
 */
public record RemoteFile(Facts facts, AccessList access, List<String> streams, Bytes bytes) {
  /** One file to fetch. */
  public record Wish(String path, boolean content, boolean streams) {}

  /** Without its content. */
  public static Reply<RemoteFile> at(Share share, String path) {
    return allAt(share, List.of(path)).get(0);
  }

  /** Without their contents. */
  public static List<Reply<RemoteFile>> allAt(Share share, List<String> paths) {
    return fetch(share, paths.stream().map(path -> new Wish(path, false, false)).toList());
  }

  /**
   * Takes three round trips for all of them, and leaves none open. Contents come along as far as
   * the window has room.
   */
  public static List<Reply<RemoteFile>> fetch(Share share, List<Wish> wishes) {
    List<Reply<Share.Handle>> opened =
        wishes.stream()
            .map(wish -> share.open(wish.path(), wish.content() ? Opening.READ : Opening.LOOK))
            .toList();
    List<Reply<Fetch>> asked = new ArrayList<>();
    long room = share.window();
    for (int index = 0; index < wishes.size(); index++) {
      Wish wish = wishes.get(index);
      Reply<Share.Handle> open = opened.get(index);
      if (open.refusal().isPresent()) {
        asked.add(Reply.refused(open.refusal().get()));
        continue;
      }
      Facts facts = open.get().facts();
      boolean ahead = wish.content() && !facts.isFolder() && facts.size() <= room;
      room -= ahead ? facts.size() : 0;
      Fetch fetch = new Fetch(share, open.get(), wish.streams(), ahead);
      asked.add(Reply.later(() -> fetch));
    }
    return asked.stream().map(each -> each.then(Fetch::finish)).toList();
  }

  /** Looks at folders, and refuses one that is a link. */
  public static List<Reply<RemoteFile>> folders(Share share, List<String> paths) {
    List<Reply<Share.Handle>> opened =
        paths.stream().map(path -> share.open(path, Opening.LOOK_AT_LINK)).toList();
    List<Reply<Fetch>> asked =
        opened.stream()
            .map(
                open ->
                    open.then(
                        handle -> {
                          Fetch fetch = new Fetch(share, handle, false, false);
                          Reply<Boolean> isLink = share.isLink(handle);
                          return Reply.later(
                              () -> {
                                if (isLink.refusal().isPresent() || isLink.get()) {
                                  fetch.finish();
                                  throw link(share, handle.path());
                                }
                                return fetch;
                              });
                        }))
            .toList();
    return asked.stream().map(each -> each.then(Fetch::finish)).toList();
  }

  public static ItemException link(Share share, String path) {
    return new ItemException(
        Statuses.LINK,
        share.place().url(path)
            + " is a link, which may lead out of the source. Exclude it, and copy what it leads to from there.");
  }

  /** The requests for one open file. */
  private static final class Fetch {
    private final Share share;
    private final Share.Handle file;
    private final Reply<AccessList> access;
    private final Reply<List<String>> streams;
    private final @Nullable Reply<byte[]> content;

    Fetch(Share share, Share.Handle file, boolean withStreams, boolean withContent) {
      this.share = share;
      this.file = file;
      access = share.accessList(file);
      streams = withStreams ? share.streams(file) : Reply.later(List::of);
      content = withContent ? Reply.later(new Download(share, file)::whole) : null;
    }

    /** Closes it once all has been answered, since a close could overtake a request. */
    Reply<RemoteFile> finish() {
      access.refusal();
      streams.refusal();
      if (content != null) {
        content.refusal();
      }
      Reply<Facts> closed = share.close(file);
      return Reply.later(
          () -> new RemoteFile(file.facts(), access.get(), streams.get(), bytes(closed)));
    }

    private Bytes bytes(Reply<Facts> closed) {
      if (content == null) {
        return this::download;
      }
      byte[] bytes = content.get();
      if (!closed.get().isAsIt(file.facts())) {
        throw Download.changed(share, file.path());
      }
      return Bytes.of(bytes);
    }

    private InputStream download() {
      Reply<Share.Handle> again = share.open(file.path(), Opening.READ);
      if (again.is(Statuses.MISSING)) {
        throw Download.changed(share, file.path());
      }
      if (!again.get().facts().isAsIt(file.facts())
          || again.get().facts().id() != file.facts().id()) {
        share.close(again.get());
        throw Download.changed(share, file.path());
      }
      return new Download(share, again.get());
    }
  }
}
