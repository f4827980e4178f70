/** What the stores that lie across a network share. */
@NullMarked
package dev.drover.store.remote;

import org.jspecify.annotations.NullMarked;
