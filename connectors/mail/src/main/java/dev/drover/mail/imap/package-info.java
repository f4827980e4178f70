/** Reading and writing mailboxes over IMAP. */
@org.jspecify.annotations.NullMarked
package dev.drover.mail.imap;
