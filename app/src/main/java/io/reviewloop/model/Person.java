package io.reviewloop.model;

/** Somebody on GitHub. A login can pass to another account after a rename, and the id never does. */
public record Person(long id, String login) {}
