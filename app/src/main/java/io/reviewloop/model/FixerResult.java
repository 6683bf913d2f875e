package io.reviewloop.model;

import java.util.List;
import java.util.Map;

/** What one run of a fixer came back with, after the checks on its edit. */
public record FixerResult(Patch patch, Outcome outcome) {

    /**
     * What became of each finding.
     *
     * @param base the commit or tree that the fixer started from
     * @param unfixed by finding id, the decision that replaces FIX
     * @param stopped whether a check threw the edit away
     */
    public record Outcome(
            String base, List<FileStat> files, List<FixResult> fixed, Map<Long, Decision> unfixed, boolean stopped) {}
}
