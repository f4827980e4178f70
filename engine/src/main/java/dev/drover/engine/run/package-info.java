/** Internal. Lists, batches and delivers, on threads that own their sessions. */
@org.jspecify.annotations.NullMarked
package dev.drover.engine.run;
