package io.reviewloop.loop.repository;

/**
 * A repository was seen under a name that a profile's pattern, owner/name or owner/*, matches. Both are in lower case.
 * {@code first} says whether no other repository was seen under that pattern before.
 */
public record VerifyProfileMatch(String pattern, String name, boolean first) {}
