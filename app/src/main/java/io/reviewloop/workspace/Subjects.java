package io.reviewloop.workspace;

import io.reviewloop.model.CommitId;
import java.util.List;

/** Reads the subjects that people gave their latest commits, newest first. Bots have habits of their own. */
public record Subjects(Mirror mirror, String ownTrailer) {
    private static final int READ = 200;
    private static final int KEPT = 50;

    public List<String> upTo(CommitId tip) {
        return read(tip.value());
    }

    public List<String> between(CommitId base, CommitId tip) {
        return read(base + ".." + tip);
    }

    private List<String> read(String range) {
        String log = mirror.git()
                .run(
                        "log",
                        "--no-merges",
                        "--max-count=" + READ,
                        "--invert-grep",
                        "--grep=^" + ownTrailer,
                        "--format=%<(100,trunc)%an%x00%<(200,trunc)%s",
                        range,
                        "--");
        return log.lines()
                .map(line -> line.split("\0", 2))
                .filter(fields -> fields.length == 2 && !fields[0].contains("[bot]"))
                .map(fields -> fields[1].strip())
                .limit(KEPT)
                .toList();
    }
}
