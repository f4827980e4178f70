/** Commands that take other tools' flags, build an ordinary table map from them, and run it. */
@NullMarked
package dev.drover.worker.tables;

import org.jspecify.annotations.NullMarked;
