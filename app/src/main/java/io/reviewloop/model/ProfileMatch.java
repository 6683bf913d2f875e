package io.reviewloop.model;

/**
 * A repository was seen under a name that a verify profile matches. Both texts are in lower case.
 *
 * @param pattern as the profile has it: owner/name or owner/*
 * @param first whether no other repository was seen under that pattern before it
 */
public record ProfileMatch(String pattern, String name, boolean first) {}
