package io.reviewloop.model;

import java.time.Instant;

/** GitHub's hourly budget of points for our token, as of its last answer. */
public record ApiBudget(long remaining, long limit, Instant resetAt) {}
