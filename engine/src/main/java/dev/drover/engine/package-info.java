/**
 * Runs maps from Java: start at {@link dev.drover.engine.Drover}. The packages below are internal.
 */
@org.jspecify.annotations.NullMarked
package dev.drover.engine;
