package dev.drover.builtin;

import dev.drover.api.Claims;
import dev.drover.api.Connection;
import dev.drover.api.Context;
import dev.drover.api.Receipt;
import dev.drover.api.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;

/** The whole of the {@link Context} that the engine gives to a step. */
public interface RunContext extends Context {
  static RunContext of(Context context) {
    return (RunContext) context;
  }

  /**
   * Opens a further session on the {@link SourceHooks#heldConnection}, which the engine closes when
   * the run ends. For holding a snapshot; call it from {@link Source#prepare}.
   */
  <S extends AutoCloseable> S hold(Connection<S> connection) throws IOException;

  /**
   * As {@link #hold}, on any of the step's connections, if {@code maxSessions} has room for that
   * and a batch. It never waits.
   */
  <S extends AutoCloseable> Optional<S> holdIfFree(Connection<S> connection) throws IOException;

  /** For {@link Claims#share} outside any one document. */
  Claims sharedNames();

  /** This sink's receipt for another document of the item in hand, if it has been published. */
  Optional<Receipt> receipt(String documentKey);

  /** Whether any sink of the job has a stored receipt for the document, from whichever item. */
  boolean delivered(String documentKey);

  /** For a step that drops a document because another one stands for it. */
  Outcomes outcomes();

  /** Streams all of this sink's receipts for the job, in the order in which items were listed. */
  void receipts(BiConsumer<String, Receipt> eachDocumentKeyAndReceipt);

  /** Tells the user of a choice or a result that is no cause for concern. */
  void inform(String message);

  /**
   * Saves, durably and under the state folder, what is about to be replaced or removed. For a
   * document, {@link Write#displace} decides whether that is needed.
   *
   * @param target where it was. Its last segment names the saved file
   */
  void setAside(String target, Output content) throws IOException;

  /** The real paths of the state folder and the ledger's files, which no source may read. */
  List<Path> ownFiles() throws IOException;

  /**
   * A private folder for working files. Delete them when done; the next run clears what a killed
   * one leaves.
   */
  Path scratchFolder();

  /** True under {@code verify --repair}, which alone may replace an edit, once it is set aside. */
  boolean replacesEdits();

  /** Reports a difference or a failed task that belongs to no item. The run ends incomplete. */
  void discrepancy(String message);

  /** Names a view, a trigger or the like that the map does not ask for. Sign-off notes it. */
  void schemaNotCopied(String message);

  /**
   * Counts bytes that the source has given as no {@link Content}, and waits as the map's {@code
   * byteRate} asks.
   */
  void countBytes(long bytes);

  /**
   * Runs tasks on the map's threads, each with sessions of its own, and waits for them all. This
   * thread's sessions are closed first. For {@code prepare} and {@code finish}.
   */
  void inParallel(List<Task> tasks);

  /** The map's source, for a sink that has to know more than documents tell. */
  Source source();

  /** The source's own context on this thread. */
  Context ofSource();

  /** The map's {@code batchSize}, if the map or the command line sets it. */
  OptionalInt batchSize();

  /** How many batches run at once. */
  int threads();

  /** True if the user asked for everything to be delivered again. */
  boolean redeliver();

  /**
   * Where the run's items come from. A sink may clear its target only if the run will refill it.
   */
  Purpose purpose();

  /** Where a run's items come from. */
  enum Purpose {
    /** The source's listing. */
    RUN,
    /** The ledger's failed items. */
    RETRY,
    /** The items that verification found damaged. */
    REPAIR,
    /** The listing alone, for sign-off. Nothing is read, and no sink is prepared. */
    SURVEY
  }

  /** Work for {@link #inParallel}. It is repeated after a transient failure. */
  @FunctionalInterface
  interface Task {
    void run(Context context) throws IOException;
  }

  /** What has become of the job's documents. */
  interface Outcomes {
    /**
     * Whether the sinks after this step hold the document, or one made from it, with this content
     * or with the one that its item had when it was last listed. One must, and each of the others
     * must be kept from it by the rules, or be about to get it.
     */
    boolean holds(String documentKey, String sha256);

    /** How often a sink has taken a document of the item in hand. */
    int taken();

    /** Has the earlier deliveries of the item in hand set aside before they are replaced. */
    void keepEarlierCopies();

    /** Makes the document's item go through the steps again, although it has not changed. */
    void readAgain(String documentKey);

    /** Gives the item in hand a second turn, after all the others. */
    void postpone();
  }
}
