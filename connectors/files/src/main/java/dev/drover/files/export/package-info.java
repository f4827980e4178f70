/** Sinks that write what another tool takes in: a bulk import, a bag or an index. */
@NullMarked
package dev.drover.files.export;

import org.jspecify.annotations.NullMarked;
