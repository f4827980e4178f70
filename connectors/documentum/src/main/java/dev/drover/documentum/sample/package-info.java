/** A small stand-in for Documentum REST Services, for the demo, tests and benchmarks. */
@org.jspecify.annotations.NullMarked
package dev.drover.documentum.sample;
