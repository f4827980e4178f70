/** File shares and their spreadsheet indexes, as sources. */
@org.jspecify.annotations.NullMarked
package dev.drover.files.source;
