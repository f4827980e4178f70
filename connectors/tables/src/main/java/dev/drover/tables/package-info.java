/**
 * Database tables as sources and sinks.
 *
 * <p>{@code TableSource} cuts tables into chunks ({@code Planner}); {@code TableSink} readies the
 * target ({@code Preparation}), loads each chunk with its marker ({@code ChunkWriter}), then builds
 * keys and compares ({@code Completion}). Each engine has a {@code Dialect} for moving rows, a
 * {@code Catalog} for reading definitions and a {@code Ddl} for writing them.
 */
@org.jspecify.annotations.NullMarked
package dev.drover.tables;
