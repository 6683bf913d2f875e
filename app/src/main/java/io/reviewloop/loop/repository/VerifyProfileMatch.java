package io.reviewloop.loop.repository;

/**
 * Records that a repository was seen under a name that a verify profile matches. Both strings are in lower case.
 *
 * @param pattern the profile's pattern: owner/name or owner/*
 * @param first whether this repository was the first to be seen under that pattern
 */
public record VerifyProfileMatch(String pattern, String name, boolean first) {}
