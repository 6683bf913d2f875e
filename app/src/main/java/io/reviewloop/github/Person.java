package io.reviewloop.github;

/** A GitHub user. A login can pass to another account after a rename, but the id never does. */
public record Person(long id, String login) {}
