package io.reviewloop.workspace.build;

import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.testreport.NamedTest;
import io.reviewloop.workspace.testreport.NamedTestRun;
import io.reviewloop.workspace.testreport.TestResults;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a build of the changed tests, without the fix, showed about each named test. */
public record TestsWithoutFix(List<Entry> entries) {

    /** {@code command} is the label of the command that {@code run} comes from. */
    public record Entry(NamedTest test, String command, NamedTestRun run) {
        /** Whether the test failed, and the same command shows it passing in the build with the fix. */
        public boolean passesIn(BuildResult withFix) {
            return withFix.commands().stream()
                    .filter(result -> result.command().label().equals(command))
                    .anyMatch(result -> result.tests() != null && run.passesIn(test, result.tests()));
        }
    }

    /** The build must have a test command. */
    public static TestsWithoutFix of(List<NamedTest> tests, BuildResult build) {
        List<NamedTestRun.Status> mostTelling =
                List.of(NamedTestRun.Status.FAILED, NamedTestRun.Status.UNKNOWN, NamedTestRun.Status.NOT_FAILED);
        return new TestsWithoutFix(tests.stream()
                .map(test -> build.commands().stream()
                        .filter(result -> result.command().role() == ShellCommand.Role.TEST)
                        .map(result -> new Entry(test, result.command().label(), runOf(test, result)))
                        .min(Comparator.comparing(
                                entry -> mostTelling.indexOf(entry.run().status())))
                        .orElseThrow())
                .toList());
    }

    private static NamedTestRun runOf(NamedTest test, CommandResult result) {
        if (result.status() == BuildResult.Status.PASSED) {
            return NamedTestRun.NOT_FAILED;
        }
        TestResults results = result.tests();
        return results == null ? NamedTestRun.UNKNOWN : NamedTestRun.of(test, results);
    }

    public Optional<Entry> find(NamedTest test) {
        return entries.stream().filter(entry -> entry.test().equals(test)).findFirst();
    }
}
