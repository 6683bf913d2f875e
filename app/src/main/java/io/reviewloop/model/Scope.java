package io.reviewloop.model;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the pull request is about, by its author's own commits.
 *
 * @param lines the size of its diff before our first commit
 */
public record Scope(Set<String> files, int lines) {
    private static final Pattern COMPANION = Pattern.compile(
            "(.*/)?((tests?|spec|__tests__)/.*|test_[^/]*|[^/]*([._-](test|spec)|Tests?|IT)\\.\\w+|CHANGELOG[^/]*)");

    /** A test or a changelog entry belongs with whatever it is for. */
    public static boolean isCompanion(String path) {
        return COMPANION.matcher(path).matches();
    }

    public boolean excludes(String path) {
        return !files.contains(path) && !isCompanion(path);
    }

    public Change.Reach reachOf(List<FileStat> change) {
        return new Change.Reach(
                change.stream().map(FileStat::path).filter(this::excludes).toList(), lines);
    }
}
