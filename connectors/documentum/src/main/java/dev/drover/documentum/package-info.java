/** Documentum as a source, through REST Services or a plugin's own {@code Repository}. */
@org.jspecify.annotations.NullMarked
package dev.drover.documentum;
