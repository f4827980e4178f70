/** Steps that reshape a document's metadata, or look inside its content. */
@org.jspecify.annotations.NullMarked
package dev.drover.transform;
