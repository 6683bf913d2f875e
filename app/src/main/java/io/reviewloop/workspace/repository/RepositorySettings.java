package io.reviewloop.workspace.repository;

import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.RubricRule;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.ShellCommand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * A repository's {@code .github/reviewloop.yml}, with discovered commands if that file names none.
 *
 * @param rerunChecks names of Actions jobs that get one re-run when they fail; {@code *} matches any text
 * @param rubric rubric rules added to the service's own
 * @param templates reply templates, by name
 * @param reviewers as the file lists them, without the service's default
 */
public record RepositorySettings(
        BuildCommands commands,
        Unverified unverified,
        List<String> protectedPaths,
        HumanThreads humanThreads,
        Suggestions suggestions,
        MergeGuard mergeGuard,
        ConvergeOn convergeOn,
        FixChecks fixChecks,
        List<String> rerunChecks,
        @Nullable Effort effort,
        List<RubricRule> rubric,
        Map<String, String> templates,
        ReviewerRoles reviewers) {
    public static final RepositorySettings DEFAULTS = new RepositorySettings(
            BuildCommands.UNSTATED,
            Unverified.PUSH,
            List.of(),
            HumanThreads.ESCALATE,
            Suggestions.SPELLING,
            MergeGuard.ON,
            ConvergeOn.CLEAN_REVIEW,
            FixChecks.OWN,
            List.of(),
            null,
            List.of(),
            Map.of(),
            ReviewerRoles.NONE);

    /** What happens to a fix in a repository that has no verify commands. */
    public enum Unverified {
        PUSH,
        HOLD
    }

    public enum HumanThreads {
        ESCALATE,
        SILENT,
        TRIAGE
    }

    /** Which suggestion blocks the {@code rules} worker applies. */
    public enum Suggestions {
        SPELLING,
        VERIFIED
    }

    /** Whether a round that could merge the pull request, or dismiss an approval, waits for a person. */
    public enum MergeGuard {
        ON,
        OFF
    }

    /** Which review of the head ends the loop. */
    public enum ConvergeOn {
        CLEAN_REVIEW,
        /** Also one whose findings claim no defect and leave nothing to push. */
        NO_DEFECTS
    }

    /** Which failed checks become findings. */
    public enum FixChecks {
        /** Those that our own push broke. */
        OWN,
        /** Also those that fail on the author's head and not on the base. */
        ALL
    }

    public boolean allowsRerunOf(String job) {
        return rerunChecks.stream().anyMatch(name -> PatternMatchUtils.simpleMatch(name, job));
    }

    public List<String> verify() {
        return commands.verify().stream().map(ShellCommand::label).toList();
    }

    public List<String> format() {
        return commands.format().stream().map(ShellCommand::label).toList();
    }

    public RepositorySettings with(BuildCommands others) {
        return new RepositorySettings(
                others,
                unverified,
                protectedPaths,
                humanThreads,
                suggestions,
                mergeGuard,
                convergeOn,
                fixChecks,
                rerunChecks,
                effort,
                rubric,
                templates,
                reviewers);
    }
}
