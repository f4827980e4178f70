package dev.drover.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.Option;
import dev.drover.api.Spool;
import dev.drover.api.Transformer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

@Description("Marks or drops a document whose content an earlier one of the job had, in any run.")
record Deduplicate(
    @Option(
            value = "Set duplicateOf to the original's key, or drop the duplicate.",
            fallback = "mark")
        Action action)
    implements Transformer {

  enum Action {
    MARK,
    DROP
  }

  // The step's memory holds both directions. Stored, so the prefixes must never change.
  private static final String HOLDER_OF = "holder:";
  private static final String SUCCESSOR_OF = "successor:";
  private static final String HASH_OF = "hash:";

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
    String original =
        original(read, Digest.of(hashes.toString().getBytes(UTF_8)).sha256(), context);
    if (original.equals(document.key())) {
      next.accept(read);
    } else if (action == Action.MARK || document.version() != null) {
      // A version is never dropped: the next one in its series refers to it.
      next.accept(read.withProperty("duplicateOf", original));
    } else {
      context.flag("%s was dropped as a duplicate of %s.".formatted(document.key(), original));
    }
  }

  private static String original(Document document, String hash, Context context) {
    Context.Memory memory = context.memory();
    String key = document.key();
    String before = memory.putIfAbsent(HASH_OF + key, hash);
    if (!before.equals(hash)) {
      if (memory.get(HOLDER_OF + before).map(Deduplicate::keyOf).filter(key::equals).isPresent()) {
        memory.remove(HOLDER_OF + before);
        context.warn(
            "Documents have changed that others may have been duplicates of. Run with --redeliver"
                + " to give each such content a new original.");
      }
      memory.put(HASH_OF + key, hash);
    }
    return holder(hash, key, context);
  }

  /**
   * The first document of this run with the hash, unless an earlier run delivered one. An original
   * that never arrived, and may since have been deleted, must not keep its duplicates out.
   */
  private static String holder(String hash, String key, Context context) {
    Context.Memory memory = context.memory();
    String run = context.runId() + "\n";
    String claim = memory.putIfAbsent(HOLDER_OF + hash, run + key);
    if (!claim.startsWith(run) && !context.delivered(keyOf(claim))) {
      claim = memory.putIfAbsent(SUCCESSOR_OF + run + hash, run + key);
      if (claim.equals(run + key)) {
        memory.put(HOLDER_OF + hash, claim);
      }
    }
    return keyOf(claim);
  }

  private static String keyOf(String claim) {
    return claim.substring(claim.indexOf('\n') + 1);
  }
}
