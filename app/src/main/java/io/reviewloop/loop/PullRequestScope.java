package io.reviewloop.loop;

import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.testsource.TestFiles;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The files that the author's own commits change, and the size of that diff before our first commit. */
public record PullRequestScope(Set<String> files, int lines) {
    private static final Pattern CHANGELOG = Pattern.compile("(.*/)?CHANGELOG[^/]*");

    /** Tests and changelog entries accompany other changes, so they never count as out of scope. */
    public static boolean isTestOrChangelog(String path) {
        return TestFiles.isTest(path) || CHANGELOG.matcher(path).matches();
    }

    public boolean excludes(String path) {
        return !files.contains(path) && !isTestOrChangelog(path);
    }

    public Change.ScopeExcess excessOf(List<FileStat> change) {
        return new Change.ScopeExcess(
                change.stream().map(FileStat::path).filter(this::excludes).toList(), lines);
    }
}
