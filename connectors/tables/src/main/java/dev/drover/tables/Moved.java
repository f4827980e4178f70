package dev.drover.tables;

/** How much was copied. */
record Moved(long rows, long bytes) {}
