package dev.drover.smb.share;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.smb.acl.AccessList;
import dev.drover.smb.connection.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lists a tree, many folders at once and each a page at a time. It holds only the names of folders
 * that are still to come.
 */
public final class TreeWalk {
  /** A folder that is being listed, or lies above one. */
  public record Folder(String path, @Nullable Folder parent, Facts facts, AccessList access) {}

  /** What the walk meets. */
  public interface Visitor {
    /** Is told of each name, and says whether to enter it if it is a folder. */
    boolean meets(Folder folder, String path, Share.Entry entry);

    /** A folder was not listed, or not to its end. */
    void refused(String path, ItemException why);

    /** A folder is one that it lies in. */
    default void loops(String path) {}

    /** {@code after} is the folder as it was once its last name had been listed. */
    default void listed(Folder folder, boolean empty, Facts after) {}
  }

  private record Waiting(String path, @Nullable Folder parent) {}

  private static final int AT_ONCE = 64;

  /** Ends a loop on a server that gives its folders no ids. */
  private static final int DEEPEST = 300;

  private final Share share;
  private final boolean followLinks;
  private final Visitor visitor;
  private final Context context;
  private final Deque<Waiting> waiting = new ArrayDeque<>();

  public TreeWalk(Share share, boolean followLinks, Visitor visitor, Context context) {
    this.share = share;
    this.followLinks = followLinks;
    this.visitor = visitor;
    this.context = context;
  }

  public void run() {
    waiting.push(new Waiting(share.place().directory(), null));
    while (!waiting.isEmpty()) {
      List<Listing> open = new ArrayList<>();
      while (open.size() < AT_ONCE && !waiting.isEmpty()) {
        open.add(new Listing(waiting.pop()));
      }
      open.forEach(Listing::start);
      List<Listing> all = List.copyOf(open);
      while (!open.isEmpty()) {
        context.checkStop();
        open.removeIf(listing -> !listing.takePage());
      }
      all.forEach(Listing::finish);
    }
  }

  /** One folder's requests. */
  private final class Listing {
    private final Waiting place;
    private final Reply<Share.Handle> handle;
    private Reply<AccessList> access = Reply.later(() -> AccessList.UNKNOWN);
    private Reply<List<Share.Entry>> page = Reply.later(List::of);
    private @Nullable Reply<Facts> after;
    private @Nullable Folder folder;
    private boolean empty = true;
    private boolean whole;

    Listing(Waiting place) {
      this.place = place;
      handle = share.open(place.path(), Opening.LIST);
    }

    void start() {
      access = handle.then(share::accessList);
      page = handle.then(share::entries);
    }

    /** False after the last. */
    boolean takePage() {
      Optional<ItemException> refusal = page.refusal().or(access::refusal);
      if (refusal.isPresent()) {
        visitor.refused(place.path(), refusal.get());
      } else if (folder != null || enter()) {
        List<Share.Entry> entries = page.get();
        whole = entries.isEmpty();
        if (!whole) {
          page = share.entries(handle.get());
          entries.stream()
              .filter(entry -> !entry.name().equals(".") && !entry.name().equals(".."))
              .sorted(Comparator.comparing(Share.Entry::name))
              .forEach(this::meet);
          return true;
        }
      }
      after = handle.then(share::close);
      return false;
    }

    private boolean enter() {
      Facts facts = handle.get().facts();
      int depth = 0;
      for (Folder above = place.parent(); above != null; above = above.parent(), depth++) {
        // Ids repeat from one volume to the next, and listing a folder can move the creation time
        // that Samba makes up.
        if (facts.id() != 0
            && facts.id() == above.facts().id()
            && (facts.created() == above.facts().created()
                || facts.modified() == above.facts().modified())) {
          visitor.loops(place.path());
          return false;
        }
      }
      if (depth > DEEPEST || (!followLinks && liesElsewhere())) {
        visitor.refused(place.path(), RemoteFile.link(share, place.path()));
        return false;
      }
      folder = new Folder(place.path(), place.parent(), facts, access.get());
      return true;
    }

    /**
     * Samba shows a symbolic link as the folder that it leads to, but gives that folder's own
     * parent as {@code ..}.
     */
    private boolean liesElsewhere() {
      long listed = idOf("..");
      long own = handle.get().facts().id();
      return place.parent() != null
          && own != 0
          && idOf(".") == own
          && listed != 0
          && listed != place.parent().facts().id();
    }

    private long idOf(String name) {
      return page.get().stream()
          .filter(entry -> entry.name().equals(name))
          .mapToLong(Share.Entry::id)
          .findFirst()
          .orElse(0);
    }

    private void meet(Share.Entry entry) {
      empty = false;
      String path = ShareLocation.child(place.path(), entry.name());
      if (entry.name().matches("(?s).*[/:].*")) {
        visitor.refused(path, share.misread(path));
      } else if (visitor.meets(requireNonNull(folder), path, entry) && entry.isFolder()) {
        if (entry.isLink() && !followLinks) {
          visitor.refused(path, RemoteFile.link(share, path));
        } else {
          waiting.push(new Waiting(path, folder));
        }
      }
    }

    void finish() {
      if (whole) {
        Reply<Facts> closed = requireNonNull(after);
        Folder done = requireNonNull(folder);
        visitor.listed(done, empty, closed.refusal().isPresent() ? done.facts() : closed.get());
      }
    }
  }
}
