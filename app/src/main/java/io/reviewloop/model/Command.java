package io.reviewloop.model;

/** A shell command of a repository's, and the file on its base branch that it comes from. */
public record Command(String text, String source) {}
