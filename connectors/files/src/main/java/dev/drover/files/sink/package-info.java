/** Writes documents into a folder tree: staged, named safely, never over another's file. */
@NullMarked
package dev.drover.files.sink;

import org.jspecify.annotations.NullMarked;
