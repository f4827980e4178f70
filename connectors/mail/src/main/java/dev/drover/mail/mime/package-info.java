/** Reads what is in a message: its headers, its text and its attachments. */
@org.jspecify.annotations.NullMarked
package dev.drover.mail.mime;
