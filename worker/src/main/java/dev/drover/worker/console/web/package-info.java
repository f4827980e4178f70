/** The worker over HTTP: the REST API, the console's pages, and what guards both. */
@NullMarked
package dev.drover.worker.console.web;

import org.jspecify.annotations.NullMarked;
