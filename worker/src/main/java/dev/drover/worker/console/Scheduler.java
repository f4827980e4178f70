package dev.drover.worker.console;

import dev.drover.engine.map.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells which maps' times have come. A time that passes while the worker is down is not made up.
 */
final class Scheduler {
  private record Next(String schedule, Instant time) {}

  private Map<String, Next> byMap = Map.of();

  /** The maps whose time has come since the last call. Each is due once, however late this is. */
  List<ServedMap> due(List<ServedMap> maps, Instant now) {
    List<ServedMap> due = new ArrayList<>();
    Map<String, Next> coming = new HashMap<>();
    for (ServedMap map : maps) {
      Schedule schedule = map.schedule();
      if (schedule == null) {
        continue;
      }
      Next next = byMap.get(map.name());
      boolean known = next != null && next.schedule().equals(schedule.toString());
      if (next != null && known && next.time().isAfter(now)) {
        coming.put(map.name(), next);
        continue;
      }
      if (known) {
        due.add(map);
      }
      schedule
          .after(now)
          .ifPresent(
              time -> coming.put(map.name(), new Next(schedule.toString(), time.toInstant())));
    }
    byMap = coming;
    return due;
  }
}
