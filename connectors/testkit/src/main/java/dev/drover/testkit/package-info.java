/** Runs maps in tests, and holds the suites that every source and sink must pass. */
@NullMarked
package dev.drover.testkit;

import org.jspecify.annotations.NullMarked;
