package io.reviewloop.model;

/** What a judge says about one finding, before the rails have checked it. */
public record Judgement(long findingId, Decision decision) {}
