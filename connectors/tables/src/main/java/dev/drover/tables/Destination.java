package dev.drover.tables;

import dev.drover.api.Context;
import java.util.List;

/**
 * Where a chunk's rows go.
 *
 * @param table qualified and quoted
 * @param origin the engine that the rows come from
 * @param batchSize the most rows in a bulk write
 * @param context for warnings and for stopping
 */
record Destination(
    String table, List<Column> columns, Engine origin, int batchSize, Context context) {}
