package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.FixDetails.Reproduction;
import io.reviewloop.workspace.build.BuildLogStore;
import io.reviewloop.workspace.build.BuildResult;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.build.TestsWithoutFix;
import io.reviewloop.workspace.testreport.NamedTest;
import io.reviewloop.workspace.testreport.NamedTestRun;
import io.reviewloop.workspace.testsource.TestChanges;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Builds a round's changes to tests without its fixes, to see whether the tests that the fixers named fail. One build
 * serves all findings, and its result is stored.
 */
record DefectReproducer(StepContext context, ChangeVerifier verifier, BuildLogStore builds) {
    private static final int MAX_BUILDS_PER_ROUND = 2;

    /** Returns the findings whose test does not fail. It leaves one build for {@link #confirm}. */
    List<Long> findPassingWithoutFix(TreeIsh tree, Collection<FindingFixResult> fixes) {
        return runWithoutFix(tree, fixes, MAX_BUILDS_PER_ROUND - 1).entrySet().stream()
                .filter(test -> test.getValue().run().status() == NamedTestRun.Status.NOT_FAILED)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns a function that adds the outcome of its test to each of the fixes in a verified tree. */
    UnaryOperator<FindingFixResult> confirm(TreeIsh tree, Collection<FindingFixResult> fixes) {
        Map<Long, TestsWithoutFix.Entry> runs = runWithoutFix(tree, fixes, MAX_BUILDS_PER_ROUND);
        return fix -> Optional.ofNullable(runs.get(fix.findingId()))
                .map(entry ->
                        new Reproduction(entry.test().name(), outcome(entry, verifier.buildOf(tree)), context.head()))
                .map(reproduction -> fix.with(fix.details().with(reproduction)))
                .orElse(fix);
    }

    private static Reproduction.Outcome outcome(TestsWithoutFix.Entry entry, BuildResult withFix) {
        if (entry.run().status() == NamedTestRun.Status.NOT_FAILED) {
            return Reproduction.Outcome.DID_NOT_FAIL;
        }
        return entry.passesIn(withFix) ? Reproduction.Outcome.REPRODUCED : Reproduction.Outcome.UNCONFIRMED;
    }

    /** The result is keyed by finding id, and lacks the tests that were not built. */
    private Map<Long, TestsWithoutFix.Entry> runWithoutFix(
            TreeIsh tree, Collection<FindingFixResult> fixes, int maxBuilds) {
        var changes = new TestChanges(context.mirror(), context.head(), tree);
        Map<Long, NamedTest> tests = namedTests(changes, fixes);
        Map<Long, TestsWithoutFix.Entry> runs = new HashMap<>();
        if (!tests.isEmpty() && changes.changesMoreThanTests()) {
            storedOrNew(tree, changes.testsAlone(), List.copyOf(tests.values()), maxBuilds)
                    .ifPresent(result -> tests.forEach((finding, test) ->
                            runs.put(finding, result.find(test).orElseThrow())));
        }
        return runs;
    }

    private static Map<Long, NamedTest> namedTests(TestChanges changes, Collection<FindingFixResult> fixes) {
        List<FindingFixResult> withTest =
                fixes.stream().filter(FindingFixResult::namesTest).toList();
        Map<String, String> code = withTest.isEmpty() ? Map.of() : changes.changedTestCode();
        Map<Long, NamedTest> tests = new HashMap<>();
        for (FindingFixResult fix : withTest) {
            NamedTest.find(requireNonNull(fix.details().reproduction()).test(), code)
                    .ifPresent(test -> tests.put(fix.findingId(), test));
        }
        return tests;
    }

    private Optional<TestsWithoutFix> storedOrNew(
            TreeIsh tree, TreeId testsAlone, List<NamedTest> tests, int maxBuilds) {
        long loopId = context.loop().id();
        Optional<TestsWithoutFix> stored = builds.findTestsWithoutFix(loopId, testsAlone).stream()
                .filter(result ->
                        tests.stream().allMatch(test -> result.find(test).isPresent()))
                .findFirst();
        if (stored.isPresent() || builds.countTestsWithoutFix(loopId, context.round()) >= maxBuilds) {
            return stored;
        }
        return verifier.buildWithoutFix(tree, testsAlone, tests).map(build -> {
            TestsWithoutFix result = TestsWithoutFix.of(tests, build);
            builds.addTestsWithoutFix(loopId, testsAlone, result);
            return result;
        });
    }
}
