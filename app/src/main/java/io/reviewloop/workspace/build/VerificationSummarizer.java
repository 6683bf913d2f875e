package io.reviewloop.workspace.build;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.BuildComparison.Blame;
import io.reviewloop.workspace.build.BuildComparison.Failure;
import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildResult.Status;
import io.reviewloop.workspace.build.ShellCommand.Role;
import io.reviewloop.workspace.build.Verification.Gap;
import io.reviewloop.workspace.build.Verification.Result;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides how far a change counts as verified, given that it made no command fail. */
final class VerificationSummarizer {
    private static final int EXCERPT_LENGTH = 3000;

    private VerificationSummarizer() {}

    static Verification summarize(
            BuildCommands commands, List<String> changed, BuildResult build, BuildComparison comparison) {
        if (commands.isEmpty()) {
            return Verification.withoutBuild(Result.NO_COMMANDS);
        }
        List<Gap> gaps = gaps(changed, build, comparison);
        List<Failure> unknown = comparison.blamedOn(Blame.UNKNOWN);
        boolean tested =
                build.commands().stream().anyMatch(each -> each.command().role() == Role.TEST);
        Result result;
        if (!unknown.isEmpty()) {
            result = Result.INCONCLUSIVE;
        } else if (!gaps.isEmpty()) {
            result = Result.INCOMPLETE;
        } else {
            result = tested ? Result.VERIFIED : Result.NO_CODE;
        }
        List<String> passed = labels(build.withStatus(Status.PASSED).stream()
                .filter(each -> each.command().role() != Role.SETUP));
        List<BuildLog.Excerpt> logs = unknown.isEmpty()
                ? List.of()
                : List.of(
                        excerpt("Log without the change", unknown, Failure::before),
                        excerpt("Log with the change", unknown, Failure::after));
        return new Verification(result, passed, oldFailures(comparison.blamedOn(Blame.OLD_TESTS)), gaps, logs);
    }

    private static List<Gap> gaps(List<String> changed, BuildResult build, BuildComparison comparison) {
        List<String> uncovered = changed.stream()
                .filter(file -> !Language.isDocumentation(file))
                .filter(file -> build.commands().stream()
                        .map(CommandResult::command)
                        .noneMatch(command -> command.role() == Role.TEST
                                && command.coverage().verifies(file)))
                .toList();
        Stream<CommandResult> unexplained =
                comparison.blamedOn(Blame.UNKNOWN).stream().map(Failure::after);
        List<String> tools = comparison.blamedOn(Blame.MISSING_TOOL).stream()
                .flatMap(failure -> failure.after().missingTool().stream())
                .distinct()
                .toList();
        List<String> content =
                comparison.blamedOn(Blame.MISSING_CONTENT).isEmpty() ? List.of() : build.missingContent();
        return Stream.of(
                        new Gap(Gap.Cause.FAILS_ALREADY, labels(unexplained)),
                        new Gap(Gap.Cause.MISSING_TOOLS, tools),
                        new Gap(Gap.Cause.MISSING_CONTENT, content),
                        new Gap(Gap.Cause.UNCOVERED_FILES, uncovered))
                .filter(gap -> !gap.details().isEmpty())
                .toList();
    }

    private static Verification.@Nullable OldFailures oldFailures(List<Failure> failures) {
        return failures.isEmpty()
                ? null
                : new Verification.OldFailures(
                        labels(failures.stream().map(Failure::after)),
                        failedTests(failures, Failure::before),
                        failedTests(failures, Failure::after));
    }

    private static int failedTests(List<Failure> failures, Function<Failure, CommandResult> side) {
        return failures.stream()
                .map(side)
                .mapToInt(result -> requireNonNull(result.tests()).failed())
                .sum();
    }

    private static List<String> labels(Stream<CommandResult> results) {
        return results.map(result -> result.command().label()).distinct().toList();
    }

    private static BuildLog.Excerpt excerpt(
            String title, List<Failure> failures, Function<Failure, CommandResult> side) {
        String log = failures.stream().map(side).map(CommandResult::log).collect(joining("\n"));
        return new BuildLog.Excerpt(title, LogExcerpt.of(log, EXCERPT_LENGTH));
    }
}
