/** Sample sources that run inside the process, for the {@code demo} command. */
@NullMarked
package dev.drover.worker.demo;

import org.jspecify.annotations.NullMarked;
