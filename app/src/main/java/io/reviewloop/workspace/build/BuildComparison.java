package io.reviewloop.workspace.build;

import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildResult.Status;
import io.reviewloop.workspace.testreport.TestComparison;
import java.util.ArrayList;
import java.util.List;

/** Decides, for each command that failed with a change, whether the change is to blame. */
record BuildComparison(List<Failure> failures) {

    enum Blame {
        /** The change is to blame: the command, or one of its tests, passed without it. */
        CHANGE,
        /** The command also fails without the change, and nothing shows whether the change makes it worse. */
        UNKNOWN,
        MISSING_TOOL,
        MISSING_CONTENT,
        /** Only tests that failed without the change fail, and all the others ran and passed. */
        OLD_TESTS
    }

    record Failure(Blame blame, CommandResult before, CommandResult after) {
        boolean looksUnchanged() {
            return haveSameOutput(before, after);
        }
    }

    /** Whether the two outputs differ only in numbers, such as times and line numbers. */
    static boolean haveSameOutput(CommandResult one, CommandResult other) {
        return withoutNumbers(one.output()).equals(withoutNumbers(other.output()));
    }

    private static List<String> withoutNumbers(String output) {
        // Sorted, because tests that run in parallel finish in any order.
        return output.replaceAll("[\\d.]+", "").lines().sorted().toList();
    }

    /** {@code before} must have a result for every command of {@code after}. */
    static BuildComparison of(BuildResult before, BuildResult after) {
        List<Failure> failures = new ArrayList<>();
        for (CommandResult failed : after.withStatus(Status.FAILED)) {
            CommandResult earlier = before.findResult(failed.command()).orElseThrow();
            Blame blame = blame(earlier, failed);
            if (blame == Blame.UNKNOWN && !after.missingContent().isEmpty()) {
                blame = Blame.MISSING_CONTENT;
            }
            failures.add(new Failure(blame, earlier, failed));
        }
        return new BuildComparison(failures);
    }

    private static Blame blame(CommandResult before, CommandResult after) {
        if (before.status() == Status.PASSED) {
            return Blame.CHANGE;
        }
        if (after.missingTool().isPresent() && after.missingTool().equals(before.missingTool())) {
            return Blame.MISSING_TOOL;
        }
        if (before.tests() == null || after.tests() == null) {
            return Blame.UNKNOWN;
        }
        TestComparison tests = after.tests().comparedWith(before.tests());
        return switch (tests) {
            case REGRESSED -> Blame.CHANGE;
            case UNCLEAR -> Blame.UNKNOWN;
            case NO_NEW_FAILURES -> Blame.OLD_TESTS;
        };
    }

    List<Failure> blamedOn(Blame blame) {
        return failures.stream().filter(failure -> failure.blame() == blame).toList();
    }
}
