package io.reviewloop.diffcheck;

import io.reviewloop.model.FileStat;
import io.reviewloop.model.PathPattern;
import java.util.List;
import java.util.stream.Stream;

/** The paths that no fix may touch. A repository can add to them, and cannot take any away. */
final class ProtectedPaths {
    private static final List<String> ALWAYS =
            List.of(".git", ".github/workflows", ".github/reviewloop.yml", ".github/reviewloop.yaml");

    private final List<PathPattern> patterns;

    ProtectedPaths(List<String> repositorysOwn) {
        this.patterns = Stream.concat(ALWAYS.stream(), repositorysOwn.stream())
                .map(PathPattern::new)
                .toList();
    }

    List<String> among(List<FileStat> files) {
        return files.stream()
                .map(FileStat::path)
                .filter(path -> patterns.stream().anyMatch(pattern -> pattern.matches(path)))
                .toList();
    }
}
