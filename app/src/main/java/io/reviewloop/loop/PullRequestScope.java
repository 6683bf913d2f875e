package io.reviewloop.loop;

import io.reviewloop.workspace.FileStat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The files that the author's own commits change, and the size of that diff before our first commit. */
public record PullRequestScope(Set<String> files, int lines) {
    private static final Pattern TEST_OR_CHANGELOG = Pattern.compile(
            "(.*/)?((tests?|spec|__tests__)/.*|test_[^/]*|[^/]*([._-](test|spec)|Tests?|IT)\\.\\w+|CHANGELOG[^/]*)");

    /** Tests and changelog entries accompany other changes, so they never count as out of scope. */
    public static boolean isTestOrChangelog(String path) {
        return TEST_OR_CHANGELOG.matcher(path).matches();
    }

    public boolean excludes(String path) {
        return !files.contains(path) && !isTestOrChangelog(path);
    }

    public Change.ScopeExcess excessOf(List<FileStat> change) {
        return new Change.ScopeExcess(
                change.stream().map(FileStat::path).filter(this::excludes).toList(), lines);
    }
}
