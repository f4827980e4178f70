package dev.drover.engine.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Claims;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.FatalException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The only truth about what was listed and delivered. Safe to share between threads. */
public final class Ledger implements AutoCloseable {
  /** {@code status} holds a lock for an instant to see whether it is free. */
  private static final int LOCK_TRIES = 10;

  private static final int SERVER_CONNECTIONS = 6;

  private final Backend backend;
  final Database database;

  private final Runnable closing;
  private final KnownNames names = new KnownNames();

  private Ledger(Backend backend, Database database, Runnable closing) {
    this.backend = backend;
    this.database = database;
    this.closing = closing;
  }

  private static Ledger on(Backend backend) {
    Database database = new Database(backend, backend.isServer() ? SERVER_CONNECTIONS : 1);
    Ledger ledger =
        new Ledger(
            backend,
            database,
            () -> {
              database.close();
              backend.close();
            });
    try {
      Schema.migrate(database, backend);
      return ledger;
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
  }

  /** Opens, or creates, the SQLite ledger in a file. */
  public static Ledger open(Path file) {
    return on(new SqliteBackend(file));
  }

  public static Ledger open(String jdbcUrl) {
    if (jdbcUrl.startsWith("jdbc:sqlite:")) {
      return open(Path.of(jdbcUrl.substring("jdbc:sqlite:".length())));
    }
    if (jdbcUrl.startsWith(PostgresUrl.PREFIX)) {
      return on(new PostgresBackend(PostgresUrl.parse(jdbcUrl)));
    }
    throw new FatalException(
        "A ledger's URL must start with jdbc:postgresql: or jdbc:sqlite:. Check --ledger.");
  }

  public String location() {
    return backend.location();
  }

  /** Whether it can serve a pool of workers. */
  public boolean isShared() {
    return backend.isServer();
  }

  /** The same ledger on one further connection, which closing it closes. */
  public Ledger apart() {
    Database own = new Database(backend, 1);
    return new Ledger(backend, own, own::close);
  }

  /** The same ledger, with a check that comes first in each transaction and may refuse it. */
  public Ledger fenced(Runnable check) {
    return new Ledger(backend, database.fenced(check), () -> {});
  }

  /** For the classes that keep further tables in the ledger. */
  public Database database() {
    return database;
  }

  /** Takes the job for one command at a time, across all processes. */
  public JobLock lock(Job job) {
    JobLock lock = lockToSubmit(job);
    if (isShared() && runs().isOnPool(job)) {
      lock.close();
      throw new FatalException(
          "%s is already running on the pool, from %s. Wait for it, follow it with run --temporal, or end it with stop."
              .formatted(job.map(), job.source()));
    }
    return lock;
  }

  /** As {@link #lock}, whether or not the pool is running the job. */
  public JobLock lockToSubmit(Job job) {
    return lock(job.uid(), job);
  }

  /** Takes the job's rehearsals, which go on beside its runs. */
  public JobLock lockRehearsal(Job job) {
    return lock(job.uid() + "-rehearsal", job);
  }

  /** Takes a target that only one job may write to. Empty if another has it. */
  public Optional<JobLock> tryLockTarget(String location) {
    return backend.tryLock(
        "target-" + Digest.of(location.getBytes(UTF_8)).sha256().substring(0, 20));
  }

  private JobLock lock(String name, Job job) {
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
      Optional<JobLock> lock = backend.tryLock(name);
      if (lock.isPresent()) {
        names.readAgain();
        return lock.get();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(30));
    }
    throw new FatalException(
        "%s is already running on %s. Wait for it or stop it; status shows how far it is."
            .formatted(job.map(), job.source()));
  }

  /** Takes a lock that ends with this process. Empty if another has it. */
  public Optional<JobLock> tryLock(String name) {
    return backend.tryLock(name);
  }

  public boolean isLocked(String name) {
    return backend.isLocked(database, name);
  }

  /**
   * Makes the changes in one transaction that survives a power cut. They may be tried more than
   * once, so they must change nothing but the ledger.
   */
  public void durably(Runnable changes) {
    database.durably(changes);
  }

  public Jobs jobs() {
    return new Jobs(database);
  }

  public Runs runs() {
    return new Runs(this);
  }

  public Items items() {
    return new Items(database);
  }

  public Batches batches() {
    return new Batches(database);
  }

  /** What is known to have been written. */
  public Deliveries receipts() {
    return new Deliveries(database, "receipts");
  }

  /** What was about to be written, and has no receipt yet. */
  public Deliveries intents() {
    return new Deliveries(database, "intents");
  }

  public Evidence evidence(Job job, TodaysRules today) {
    return new Evidence(database, job, today);
  }

  public StepFindings findings(Job job) {
    return new StepFindings(database, job);
  }

  public Withdrawals withdrawals(Job job) {
    return new Withdrawals(database, job);
  }

  public UnlistedItems unlisted(Job job, long listing) {
    return new UnlistedItems(database, job, listing);
  }

  public Verifications verifications() {
    return new Verifications(database);
  }

  public Claims claims(Delivery.Key owner) {
    return new ClaimedNames(database, owner, names);
  }

  /** On a server, where workers often want the same names, each is stored as it is taken. */
  public BatchClaims batchClaims() {
    return new BatchClaims(database, names, !isShared());
  }

  /** Gives up every name that these documents hold. */
  public void releaseClaims(Collection<Delivery.Key> owners) {
    database.updateEach(
        "DELETE FROM claims WHERE item = ? AND sink = ? AND document = ?",
        owners,
        key -> Database.values(key.item(), key.sink(), key.document()));
  }

  /** What became of the job's items, as far as these sinks are concerned. */
  public ItemQueries itemQueries(Job job, Set<Long> sinks) {
    return new ItemQueries(this, job, sinks);
  }

  /** Copies all of it, as it is at one moment, into a SQLite file. */
  public void backUp(Path file) {
    LedgerBackup.write(backend, database, file);
  }

  /** Copies what a rehearsal of the job needs into an empty ledger. */
  public void copyTo(Ledger scratch, Job job) {
    new JobCopy(database, scratch.database).copy(job);
  }

  public Context.Memory memory(Job job, String step) {
    return new StepMemory(database, job.id(), step);
  }

  public JobFacts facts(Job job) {
    return new JobFacts(database, job);
  }

  public OtherJobs otherJobs(Job job) {
    return new OtherJobs(database, job);
  }

  public EmptyFolders emptyFolders(Job job) {
    return new EmptyFolders(database, job);
  }

  public NewFolders newFolders(Job job) {
    return new NewFolders(database, job);
  }

  public Context.Memory memoryOfSink(Job job, long sink) {
    return memory(job, "sink " + sink);
  }

  public Renumbering renumbering(Job job) {
    return new Renumbering(database, job);
  }

  public ListingStore listingStore(Job job, long run, ListingStore.Plan plan) {
    return new ListingStore(this, job, run, plan);
  }

  @Override
  public void close() {
    closing.run();
  }
}
