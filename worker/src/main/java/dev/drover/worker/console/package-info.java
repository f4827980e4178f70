/** The long-running worker: its maps, runs, schedules and metrics. It knows nothing of HTTP. */
@NullMarked
package dev.drover.worker.console;

import org.jspecify.annotations.NullMarked;
