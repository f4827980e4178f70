/**
 * Looks at a migration before it is run. Nothing here writes to a target or to the job's records.
 */
@NullMarked
package dev.drover.engine.rehearsal;

import org.jspecify.annotations.NullMarked;
