package io.reviewloop.workspace.diffcheck;

import io.reviewloop.platform.Lists;
import io.reviewloop.workspace.Glob;
import java.util.List;

/** The paths that no fix may change. A repository can add paths, but cannot remove the built-in ones. */
record ProtectedPaths(List<String> repositoryPatterns) {
    private static final List<String> ALWAYS =
            List.of(".git", ".github/workflows", ".github/reviewloop.yml", ".github/reviewloop.yaml");

    boolean includes(String path) {
        return Lists.concat(ALWAYS, repositoryPatterns).stream()
                .anyMatch(pattern -> Glob.coversIgnoringCase(pattern, path));
    }
}
