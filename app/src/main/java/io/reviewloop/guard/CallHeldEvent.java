package io.reviewloop.guard;

/** Published inside the transaction in which the guard holds a call. */
public record CallHeldEvent(GuardDenial call) {}
