package io.reviewloop.workspace.diffcheck;

import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Glob;
import java.util.List;
import java.util.stream.Stream;

/** The paths that no fix may change. A repository can add paths, but cannot remove the built-in ones. */
final class ProtectedPaths {
    private static final List<String> ALWAYS =
            List.of(".git", ".github/workflows", ".github/reviewloop.yml", ".github/reviewloop.yaml");

    private final List<String> patterns;

    ProtectedPaths(List<String> repositoryPatterns) {
        this.patterns =
                Stream.concat(ALWAYS.stream(), repositoryPatterns.stream()).toList();
    }

    List<String> findProtected(List<FileStat> files) {
        return files.stream()
                .map(FileStat::path)
                .filter(path -> patterns.stream().anyMatch(pattern -> Glob.coversIgnoringCase(pattern, path)))
                .toList();
    }
}
