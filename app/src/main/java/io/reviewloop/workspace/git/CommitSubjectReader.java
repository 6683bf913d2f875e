package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;
import java.util.List;

/** Reads the latest commits' subjects, newest first. Bots are skipped, because they have their own conventions. */
public record CommitSubjectReader(GitMirror mirror, String ownTrailer) {
    private static final int MAX_COMMITS_READ = 200;
    private static final int MAX_SUBJECTS = 50;

    public List<String> upTo(CommitId tip) {
        return read(tip.value());
    }

    public List<String> between(CommitId base, CommitId tip) {
        return read(base + ".." + tip);
    }

    private List<String> read(String range) {
        String command = "log --no-merges --invert-grep --format=%<(100,trunc)%an%x00%<(200,trunc)%s";
        String log = mirror.query(command, "--max-count=" + MAX_COMMITS_READ, "--grep=^" + ownTrailer, range, "--");
        return log.lines()
                .map(line -> line.split("\0", 2))
                .filter(fields -> fields.length == 2 && !fields[0].contains("[bot]"))
                .map(fields -> fields[1].strip())
                .limit(MAX_SUBJECTS)
                .toList();
    }
}
