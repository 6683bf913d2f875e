package io.reviewloop.loop;

import io.reviewloop.review.Decision;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import java.util.List;
import java.util.Map;

/** The result of one run of a fixer, after its edit has been checked. */
public record FixerRunResult(Patch patch, Outcome outcome) {

    /**
     * {@code base} is where the fixer started, and {@code unfixed} holds the decisions that replace FIX, by finding id.
     * {@code stopped} means that a check discarded the edit.
     */
    public record Outcome(
            String base,
            List<FileStat> files,
            List<FindingFixResult> fixed,
            Map<Long, Decision> unfixed,
            boolean stopped) {}
}
