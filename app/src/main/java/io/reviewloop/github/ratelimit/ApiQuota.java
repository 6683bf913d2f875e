package io.reviewloop.github.ratelimit;

import java.time.Instant;

/** GitHub's hourly quota of API points for our token, as of its last response. */
public record ApiQuota(long remaining, long limit, Instant resetAt) {}
