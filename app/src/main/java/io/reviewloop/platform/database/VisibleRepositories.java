package io.reviewloop.platform.database;

import java.util.Set;

/**
 * The loops that a listing may include: all, or those of these repositories. Each repository is given by its id and
 * also, for loops that have no repository id yet, as owner/name in lower case.
 */
public record VisibleRepositories(boolean everything, Set<String> repositories) {
    public static final VisibleRepositories EVERYTHING = new VisibleRepositories(true, Set.of());

    public static VisibleRepositories of(Set<String> repositories) {
        return new VisibleRepositories(false, repositories);
    }
}
