package dev.drover.transform.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.Option;
import dev.drover.api.Spool;
import dev.drover.api.Template;
import dev.drover.api.Transformer;
import dev.drover.api.Validation;
import dev.drover.builtin.RunContext;
import dev.drover.builtin.TransformerHooks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Description("Marks or drops a document whose content an earlier one of the job had, in any run.")
public record Deduplicate(
    @Option(
            value = "Set duplicateOf to the original's key, or drop the duplicate.",
            fallback = "mark")
        Action action,
    @Option(
            value = "Which copy is the original: the first to arrive, the oldest or the newest.",
            fallback = "first")
        Keep keep,
    @Option("The date that keep compares. Default: the source's own.") @Nullable Template date,
    @Option(
            "Folders whose copy is the original whatever its date, the best first. Each includes those below it.")
        List<String> preferFolders)
    implements Transformer, TransformerHooks {

  enum Action {
    MARK,
    DROP
  }

  enum Keep {
    FIRST,
    OLDEST,
    NEWEST
  }

  // The step's memory holds both directions. Stored, so the prefixes must never change.
  private static final String HOLDER_OF = "holder:";
  private static final String SUCCESSOR_OF = "successor:";
  private static final String HASH_OF = "hash:";
  private static final String DROPPED = "dropped:";
  private static final String DROPS_RECORDED = "drops recorded";

  /**
   * A document that was dropped, and relies on another's delivery.
   *
   * @param hash of all its contents
   * @param first the SHA-256 of the first; empty if 0.1.0 dropped it
   */
  private record DroppedDuplicate(String hash, String first, String key) {
    static DroppedDuplicate of(Map.Entry<String, String> entry) {
      String[] fields = entry.getValue().split("\n", 3);
      return new DroppedDuplicate(fields[0], fields[1], fields[2]);
    }

    String memoryKey() {
      return DROPPED + hash + Digest.of(key.getBytes(UTF_8)).sha256();
    }

    void record(Context.Memory memory) {
      memory.putIfAbsent(memoryKey(), hash + "\n" + first + "\n" + key);
    }
  }

  @Override
  public void validate(Validation validation) {
    if (date != null && keep == Keep.FIRST) {
      validation.error("date", "It is used only if keep is oldest or newest.");
    }
  }

  private boolean ranks() {
    return keep != Keep.FIRST || !preferFolders.isEmpty();
  }

  @Override
  public void beforePostponed(Context context) {
    if (ranks()) {
      new SurvivorRanking(this, context).close();
    }
  }

  /** Lets this run deliver the duplicates whose originals were rolled back or never arrived. */
  @Override
  public void prepare(Context context) {
    Context.Memory memory = context.memory();
    if (action == Action.DROP && memory.get(DROPS_RECORDED).isEmpty()) {
      memory
          .startingWith(HASH_OF)
          .map(
              entry ->
                  new DroppedDuplicate(
                      entry.getValue(), "", entry.getKey().substring(HASH_OF.length())))
          .filter(
              drop ->
                  !isHolder(drop.key(), drop.hash(), memory)
                      && !RunContext.of(context).delivered(drop.key()))
          .forEach(drop -> drop.record(memory));
      memory.put(DROPS_RECORDED, "true");
    }
    lost(context).forEach(drop -> readAgain(drop, context));
  }

  /**
   * A duplicate is not delivered if its original has been withdrawn, or its failure or loss
   * accepted.
   */
  @Override
  public void review(Context context) {
    prepare(context);
  }

  @Override
  public void finish(boolean complete, Context context) {
    if (!complete) {
      return;
    }
    List<String> examples = new ArrayList<>();
    lost(context)
        .forEach(
            drop -> {
              if (examples.size() < 3) {
                examples.add(drop.key());
              }
              readAgain(drop, context);
              if (RunContext.of(context).purpose() == RunContext.Purpose.RUN) {
                context.memory().remove(drop.memoryKey());
              }
            });
    if (!examples.isEmpty()) {
      RunContext.of(context)
          .discrepancy(
              "Documents such as %s were dropped as duplicates, and the target does not hold their content, since the original has changed, was withdrawn or did not arrive in every sink. Run again to deliver them. If they have left the source, look among the copies that were set aside."
                  .formatted(String.join(", ", examples)));
    }
  }

  private static void readAgain(DroppedDuplicate drop, Context context) {
    outcomes(context).readAgain(drop.key());
    release(drop.hash(), context);
  }

  /** The dropped documents whose content a sink after this step lacks. */
  private static Stream<DroppedDuplicate> lost(Context context) {
    Context.Memory memory = context.memory();
    RunContext.Outcomes outcomes = outcomes(context);
    return memory
        .startingWith(DROPPED)
        .map(DroppedDuplicate::of)
        .filter(
            drop ->
                memory
                    .get(HOLDER_OF + drop.hash())
                    .filter(claim -> outcomes.holds(keyOf(claim), drop.first()))
                    .isEmpty());
  }

  @Override
  public void apply(Document document, Consumer<Document> next, Context context)
      throws IOException {
    if (document.contents().isEmpty()) {
      next.accept(document);
      return;
    }
    List<Content> contents = new ArrayList<>();
    StringJoiner hashes = new StringJoiner(" ");
    for (Content each : document.contents()) {
      Spool spool = context.spool(each.bytes());
      contents.add(each.withBytes(spool));
      hashes.add(spool.digest().sha256());
    }
    Document read = document.withContents(contents);
    String key = document.key();
    String hash = Digest.of(hashes.toString().getBytes(UTF_8)).sha256();
    String first = hashes.toString().split(" ", 2)[0];
    noteContent(key, hash, context);
    if (ranks()) {
      SurvivorRanking ranking = new SurvivorRanking(this, context);
      if (ranking.isOpen()) {
        ranking.enter(document, hash);
        outcomes(context).postpone();
        return;
      }
      ranking.choose(hash).ifPresent(best -> makeOriginal(best, hash, first, ranking, context));
    }
    String original = holder(hash, first, key, context);
    if (original.equals(key)) {
      int taken = outcomes(context).taken();
      next.accept(read);
      if (outcomes(context).taken() == taken && !outcomes(context).holds(key, first)) {
        release(hash, context);
      }
    } else if (action == Action.MARK || document.version() != null) {
      // A version is never dropped: the next one in its series refers to it.
      next.accept(read.withProperty("duplicateOf", original));
    } else {
      new DroppedDuplicate(hash, first, key).record(context.memory());
      context.flag("%s was dropped as a duplicate of %s.".formatted(key, original));
    }
  }

  /** An original of an earlier run stays, unless this run has ranked it too. */
  private static void makeOriginal(
      String best, String hash, String first, SurvivorRanking ranking, Context context) {
    if (context
        .memory()
        .get(HOLDER_OF + hash)
        .map(Deduplicate::keyOf)
        .filter(holder -> !holder.equals(best) && ranking.hasEntered(holder, hash))
        .isPresent()) {
      release(hash, context);
    }
    var unused = holder(hash, first, best, context);
  }

  private void noteContent(String key, String hash, Context context) {
    Context.Memory memory = context.memory();
    String before = memory.putIfAbsent(HASH_OF + key, hash);
    if (before.equals(hash)) {
      return;
    }
    memory.remove(new DroppedDuplicate(before, "", key).memoryKey());
    if (isHolder(key, before, memory)) {
      if (memory.startingWith(DROPPED + before).findAny().isPresent()) {
        outcomes(context).keepEarlierCopies();
      }
      release(before, context);
      if (action == Action.MARK) {
        context.warn(
            "Documents have changed that others may be marked as duplicates of. Run with --redeliver to give each such content a new original.");
      }
    }
    memory.put(HASH_OF + key, hash);
  }

  private static boolean isHolder(String key, String hash, Context.Memory memory) {
    return memory.get(HOLDER_OF + hash).map(Deduplicate::keyOf).filter(key::equals).isPresent();
  }

  /** Lets the next document with the hash be its original. */
  private static void release(String hash, Context context) {
    for (String claim : List.of(SUCCESSOR_OF + context.runId() + "\n" + hash, HOLDER_OF + hash)) {
      if (context.memory().get(claim).isPresent()) {
        context.memory().remove(claim);
      }
    }
  }

  /**
   * The first document of this run with the hash, unless an earlier run delivered one. An original
   * that never arrived, and may since have been deleted, must not keep its duplicates out.
   */
  private static String holder(String hash, String first, String key, Context context) {
    Context.Memory memory = context.memory();
    String run = context.runId() + "\n";
    String claim = memory.putIfAbsent(HOLDER_OF + hash, run + key);
    if (!claim.startsWith(run) && !outcomes(context).holds(keyOf(claim), first)) {
      claim = memory.putIfAbsent(SUCCESSOR_OF + run + hash, run + key);
      if (claim.equals(run + key)) {
        memory.put(HOLDER_OF + hash, claim);
      }
    }
    return keyOf(claim);
  }

  private static RunContext.Outcomes outcomes(Context context) {
    return RunContext.of(context).outcomes();
  }

  private static String keyOf(String claim) {
    return claim.substring(claim.indexOf('\n') + 1);
  }
}
