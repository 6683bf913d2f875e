package io.reviewloop.model;

import java.util.Set;

/**
 * What a list may draw on: everything, or the loops of these repositories. Each is there by its id and, for loops that
 * have no id yet, as owner/name in lower case.
 */
public record Visibility(boolean everything, Set<String> repositories) {
    public static final Visibility EVERYTHING = new Visibility(true, Set.of());

    public static Visibility of(Set<String> repositories) {
        return new Visibility(false, repositories);
    }
}
