package dev.drover.tables;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a table is cut into chunks. */
enum Method {
  AUTO("auto", null),
  NONE("None", null),
  KEY_SET("KeySet", null),
  CTID("Ctid", Engine.POSTGRESQL),
  ROWID("Rowid", Engine.ORACLE),
  NZ_DATA_SLICE("NZDataSlice", Engine.NETEZZA),
  RANDOM("Random", null),
  RANGE_ID("RangeId", null),
  NTILE("Ntile", null),
  DATA_DRIVEN("DataDriven", null);

  private final String title;
  private final @Nullable Engine engine;

  Method(String title, @Nullable Engine engine) {
    this.title = title;
    this.engine = engine;
  }

  /** The engine's way to cut by where rows are stored. */
  static Optional<Method> physical(Engine engine) {
    return Arrays.stream(values()).filter(method -> method.engine == engine).findFirst();
  }

  String title() {
    return title;
  }

  /** The only engine that has it, if it is physical. */
  Optional<Engine> engine() {
    return Optional.ofNullable(engine);
  }
}
