package io.reviewloop.model;

/** A shell command of a repository's, and the file on its base branch that it comes from. */
public record ShellCommand(String text, String source) {}
