package dev.drover.engine.run;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Threads that each have a station of their own. A failure on one stops the command. */
public final class Crew {
  private final List<Thread> threads = new ArrayList<>();
  private final Stop stop;

  /** Starts the threads. */
  Crew(Execution execution, int size, Consumer<Station> work) {
    stop = execution.stop();

    for (int number = 1; number <= size; number++) {
      Runnable body =
          () -> {
            try (Station station = new Station(execution)) {
              work.accept(station);
            } catch (RuntimeException | Error e) {
              stop.fail(Failures.fatal(e, "A worker thread"));
            }
          };
      threads.add(Threads.start(execution.map().name() + "-" + number, body));
    }
  }

  /**
   * Shares out the jobs among the map's threads, and waits. The caller must hold no permits.
   *
   * @throws FatalException if the command was stopped, or failed
   */
  public static <T> void share(Execution execution, Iterator<T> jobs, BiConsumer<Station, T> work) {
    Supplier<Optional<T>> next =
        () -> {
          synchronized (jobs) {
            execution.stop().check();
            return jobs.hasNext() ? Optional.of(jobs.next()) : Optional.empty();
          }
        };
    Consumer<Station> loop =
        station -> {
          for (Optional<T> job = next.get(); job.isPresent(); job = next.get()) {
            work.accept(station, job.get());
          }
        };
    Crew crew = new Crew(execution, Math.max(1, execution.map().batchesBeside(List.of())), loop);
    crew.join();
    if (execution.stop().failure().isPresent()) {
      throw execution.stop().failure().get();
    }
    execution.stop().check();
    if (jobs.hasNext()) {
      execution.stop().checkDraining();
    }
  }

  void join() {
    threads.forEach(thread -> Threads.join(thread, stop));
  }
}
