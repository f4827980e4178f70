/**
 * What a connector implements, and all of Drover that it sees.
 *
 * <p>Start at {@link dev.drover.api.Connector}.
 */
@org.jspecify.annotations.NullMarked
package dev.drover.api;
