/**
 * Runs maps on a pool of workers, with Temporal dealing out the work. Nothing but numbers passes
 * through it.
 */
@NullMarked
package dev.drover.worker.cluster;

import org.jspecify.annotations.NullMarked;
