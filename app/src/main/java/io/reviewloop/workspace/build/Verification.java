package io.reviewloop.workspace.build;

import static java.util.stream.Collectors.joining;

import io.reviewloop.workspace.testsource.WeakenedTests;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What ReviewLoop's own build established about a change.
 *
 * @param passed the lint and test commands that passed
 * @param oldFailures set if some tests fail, all of which failed before the change too
 * @param gaps what kept the build from checking all of the change
 * @param logs excerpts of the two builds, if the result is {@link Result#INCONCLUSIVE}
 * @param weakenedTests set if the change weakens tests, so that a passing build says less than it did
 */
public record Verification(
        Result result,
        List<String> passed,
        @Nullable OldFailures oldFailures,
        List<Gap> gaps,
        List<BuildLog.Excerpt> logs,
        @Nullable WeakenedTests weakenedTests) {

    public Verification(
            Result result,
            List<String> passed,
            @Nullable OldFailures oldFailures,
            List<Gap> gaps,
            List<BuildLog.Excerpt> logs) {
        this(result, passed, oldFailures, gaps, logs, null);
    }

    public enum Result {
        /** Test commands cover all the changed code, and the change made none of them fail. */
        VERIFIED,
        /** There are gaps, so the pull request's checks have to verify the change. */
        INCOMPLETE,
        /** A command fails with and without the change, and the two failures cannot be compared. */
        INCONCLUSIVE,
        /** The repository has no verify commands. */
        NO_COMMANDS,
        /** Only documentation changed, and no test command covers it. */
        NO_CODE
    }

    /** How many tests of these commands failed before the change, and how many of those still fail. */
    public record OldFailures(List<String> commands, int before, int after) {}

    public record Gap(Cause cause, List<String> details) {
        public enum Cause {
            /** The service does not build this pull request at all. */
            NOT_BUILT,
            /** The details are the files that no test command covers. */
            UNCOVERED_FILES,
            /** The details are the missing tools. */
            MISSING_TOOLS,
            /** The details are sentences about submodules and Git LFS files. */
            MISSING_CONTENT,
            /** The details are the commands that already fail without the change. */
            FAILS_ALREADY
        }

        /** The details may hold untrusted text, so the caller supplies the function that quotes them. */
        public String sentence(UnaryOperator<String> quote) {
            int shown = 5;
            String items = details.stream().limit(shown).map(quote).collect(joining(", "))
                    + (details.size() > shown ? " and %d more".formatted(details.size() - shown) : "");
            return switch (cause) {
                case NOT_BUILT -> "ReviewLoop does not build this pull request.";
                case UNCOVERED_FILES -> "No test command covers %s.".formatted(items);
                case MISSING_TOOLS -> "The machine that ReviewLoop runs on lacks %s.".formatted(items);
                case MISSING_CONTENT -> "The build lacks content that could not be fetched: %s.".formatted(items);
                case FAILS_ALREADY ->
                    "The build fails at %s both with and without the change, and the two failures cannot be compared test by test."
                            .formatted(items);
            };
        }
    }

    public static Verification withoutBuild(Result result, Gap... gaps) {
        return new Verification(result, List.of(), null, List.of(gaps), List.of());
    }

    public Verification with(WeakenedTests weakened) {
        return new Verification(result, passed, oldFailures, gaps, logs, weakened);
    }

    public String describeGaps(UnaryOperator<String> quote) {
        return gaps.stream().map(gap -> gap.sentence(quote)).collect(joining(" "));
    }
}
