package io.reviewloop.access;

import java.util.Set;

/** Lists the repositories in which a person's permissions matter. */
public interface RepositoriesWithLoops {
    /** Returns every repository that has a loop, as owner/name in lower case. */
    Set<String> repositories();
}
