package dev.drover.engine.ledger;

import dev.drover.api.Document;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Finds the empty folders that sign-off's listing holds, and that no run has met. */
public final class NewFolders {
  private static final String STEP = "(new folders)";
  private static final int AT_ONCE = 10_000;
  private static final int PAGE = 2000;

  private record Unlisted(long id, String key, String label, String group) {}

  private final Database database;
  private final Job job;
  private final EmptyFolders met;
  private final StepMemory noted;

  NewFolders(Database database, Job job) {
    this.database = database;
    this.job = job;
    met = new EmptyFolders(database, job);
    noted = new StepMemory(database, job.id(), STEP);
  }

  public void clear() {
    database.quickly(
        () -> database.update("DELETE FROM memory WHERE job = ? AND step = ?", job.id(), STEP));
  }

  /** The listing holds this folder as empty. */
  public void note(Document folder) {
    if (!folder.folder().isEmpty() && !met.has(folder)) {
      noted.putIfAbsent(path(folder), path(folder));
    }
  }

  /**
   * Gives the paths of those that were noted, less the ones that have only lost what was in them.
   */
  public void forEach(long listing, Consumer<String> each) {
    Iterator<String> left = noted.startingWith("").map(Map.Entry::getValue).iterator();
    while (left.hasNext()) {
      Set<String> paths = new TreeSet<>();
      while (left.hasNext() && paths.size() < AT_ONCE) {
        paths.add(left.next());
      }
      met.forEach(folder -> removeAbove(path(folder), paths));
      // The ledger does not know an item's folder. Where none of these tells it, a run clears the
      // finding.
      unlisted(listing)
          .forEach(
              item -> {
                removeAbove(item.key(), paths);
                removeAbove(item.label(), paths);
                removeAbove(item.group() + "/", paths);
                removeAbove(item.group().replace('.', '/') + "/", paths);
              });
      paths.forEach(each);
    }
  }

  private Stream<Unlisted> unlisted(long listing) {
    LongFunction<List<Unlisted>> after =
        id ->
            database.list(
                "SELECT id, key, label, grp FROM items WHERE job = ? AND id > ? AND listed_run < ? ORDER BY id LIMIT "
                    + PAGE,
                row -> new Unlisted(row.number(1), row.text(2), row.text(3), row.text(4)),
                job.id(),
                id,
                listing);
    return Database.pages(after.apply(0), last -> after.apply(last.id())).flatMap(List::stream);
  }

  private static void removeAbove(String path, Set<String> paths) {
    for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      paths.remove(path.substring(0, end));
    }
  }

  private static String path(Document folder) {
    return String.join("/", folder.folder());
  }
}
