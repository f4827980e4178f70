/** Internal. What Drover remembers: jobs, runs, items, intents and receipts. */
@org.jspecify.annotations.NullMarked
package dev.drover.engine.ledger;
