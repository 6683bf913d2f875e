package io.reviewloop.review;

/** One reason to fix, decline or escalate, which a judge cites by its id. */
public record RubricRule(String id, Action action, String when) {}
