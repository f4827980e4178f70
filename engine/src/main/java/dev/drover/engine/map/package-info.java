/** Internal. Loads and validates maps, evaluates their expressions, and describes connectors. */
@org.jspecify.annotations.NullMarked
package dev.drover.engine.map;
