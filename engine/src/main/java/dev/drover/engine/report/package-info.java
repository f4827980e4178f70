/**
 * Writes what the ledger knows of a job, for programs, spreadsheets and auditors. All of it
 * streams.
 */
@NullMarked
package dev.drover.engine.report;

import org.jspecify.annotations.NullMarked;
