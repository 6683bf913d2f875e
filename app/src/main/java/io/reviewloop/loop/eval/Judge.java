package io.reviewloop.loop.eval;

import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.Worker;

/** A worker, and the checks that its settings put on its declines. */
public record Judge(Worker worker, DeclineChecks checks) {}
