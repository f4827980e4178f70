/** Internal. Verifies, reports on and rolls back what the ledger says was delivered. */
@org.jspecify.annotations.NullMarked
package dev.drover.engine.proof;
