/** Mail on disk: mbox files and Maildirs. */
@org.jspecify.annotations.NullMarked
package dev.drover.mail.store;
