/** What the mail connectors share. It is not API, and may change in any release. */
@org.jspecify.annotations.NullMarked
package dev.drover.mail.internal;
