package dev.drover.engine.ledger;

import dev.drover.api.Access;
import dev.drover.api.Document;
import dev.drover.api.Permission;
import dev.drover.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The empty folders of a job's last listing. */
public final class EmptyFolders {
  private static final String STEP = "(empty folders)";
  private static final int PAGE = 500;

  record Lists(List<List<Permission>> ofFolders) {}

  private final Database database;
  private final Job job;

  EmptyFolders(Database database, Job job) {
    this.database = database;
    this.job = job;
  }

  public void clear() {
    database.quickly(
        () -> database.update("DELETE FROM memory WHERE job = ? AND step = ?", job.id(), STEP));
  }

  public void add(Document folder) {
    Access access = folder.access();
    List<Access.Folder> modes =
        new ArrayList<>(
            List.of(new Access.Folder("", access.file()), new Access.Folder("", access.above())));
    modes.addAll(access.folders());
    List<?> stored =
        modes.stream()
            .map(it -> List.of(it.mode().bits(), it.mode().group(), it.mode().acl(), it.name()))
            .toList();
    new StepMemory(database, job.id(), STEP)
        .putIfAbsent(
            Json.write(folder.folder()),
            Json.write(
                List.of(
                    folder.folder(),
                    folder.properties(),
                    stored,
                    Json.write(new Lists(folder.folderPermissions())))));
  }

  boolean has(Document folder) {
    return new StepMemory(database, job.id(), STEP).get(Json.write(folder.folder())).isPresent();
  }

  public void forEach(Consumer<Document> each) {
    String after = "";
    while (true) {
      List<Map.Entry<String, String>> page =
          database.list(
              "SELECT key, value FROM memory WHERE job = ? AND step = ? AND key > ? ORDER BY key LIMIT "
                  + PAGE,
              row -> Map.entry(row.text(1), row.text(2)),
              job.id(),
              STEP,
              after);
      if (page.isEmpty()) {
        return;
      }
      page.forEach(row -> each.accept(read(row.getValue())));
      after = page.get(page.size() - 1).getKey();
    }
  }

  @SuppressWarnings("unchecked") // Written by add.
  private static Document read(String json) {
    List<Object> fields = Json.array(json);
    List<Access.Folder> modes =
        ((List<List<Object>>) fields.get(2))
            .stream()
                .map(
                    it ->
                        new Access.Folder(
                            (String) it.get(3),
                            new Access.Mode((int) it.get(0), (int) it.get(1), (String) it.get(2))))
                .toList();
    return Document.of("", "")
        .withFolder((List<String>) fields.get(0))
        .withProperties((Map<String, Object>) fields.get(1))
        .withFolderPermissions(
            fields.size() < 4
                ? List.of()
                : Json.read((String) fields.get(3), Lists.class).ofFolders())
        .withAccess(
            new Access(modes.get(0).mode(), modes.subList(2, modes.size()), modes.get(1).mode()));
  }
}
