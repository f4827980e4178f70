package dev.drover.api;

/**
 * An option that holds an expression, without {@code ${…}}, that is true or false of a document.
 */
public interface Condition {
  boolean test(Document document);
}
