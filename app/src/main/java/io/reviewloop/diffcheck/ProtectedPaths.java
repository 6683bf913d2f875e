package io.reviewloop.diffcheck;

import io.reviewloop.model.FileStat;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.AntPathMatcher;

/** The paths that no fix may touch. A repository can add to them, and cannot take any away. */
final class ProtectedPaths {
    private static final List<String> ALWAYS =
            List.of(".git", ".github/workflows", ".github/reviewloop.yml", ".github/reviewloop.yaml");

    private final AntPathMatcher matcher = new AntPathMatcher();
    private final List<String> patterns;

    ProtectedPaths(List<String> repositorysOwn) {
        // Some file systems ignore case, and would let .GitHub/Workflows through.
        matcher.setCaseSensitive(false);
        this.patterns = Stream.concat(ALWAYS.stream(), repositorysOwn.stream())
                .map(ProtectedPaths::toAnt)
                .toList();
    }

    /** As in .gitignore: a pattern covers all that lies below it, and one without an inner slash holds at any depth. */
    private static String toAnt(String pattern) {
        String path =
                pattern.strip().replace('\\', '/').replaceFirst("^\\./", "/").replaceFirst("/+$", "");
        return (path.contains("/") ? path.replaceFirst("^/+", "") : "**/" + path) + "/**";
    }

    List<String> among(List<FileStat> files) {
        return files.stream()
                .map(FileStat::path)
                .filter(path -> patterns.stream().anyMatch(pattern -> matcher.match(pattern, path)))
                .toList();
    }
}
