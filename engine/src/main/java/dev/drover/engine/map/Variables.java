package dev.drover.engine.map;

import java.util.Map;

/** The names that every expression of a map can use: {@code param} and {@code env}. */
record Variables(Map<String, Object> parameters, Map<String, String> environment) {}
