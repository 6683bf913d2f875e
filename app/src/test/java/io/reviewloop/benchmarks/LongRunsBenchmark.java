package io.reviewloop.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewers;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.rules.NoModelWorker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Measures where the loop stops for each scripted reviewer. It takes minutes, so it does not run with the tests;
 * docs/limits.md has the command.
 */
class LongRunsBenchmark {
    private static final int SEEDS = Integer.getInteger("seeds", 3);

    private record Outcome(LoopView loop, List<Recap> recaps, int findings) {
        @Override
        public String toString() {
            return "%s at round %d, %d findings, recaps at %s. %s"
                    .formatted(
                            loop.state(),
                            loop.round(),
                            findings,
                            recaps.stream().map(Recap::round).toList(),
                            firedSignals());
        }

        String firedSignals() {
            return recaps.stream()
                    .flatMap(recap -> recap.signals().stream())
                    .filter(Recap.Signal::fired)
                    .map(signal -> signal.name() + ": " + signal.evidence())
                    .collect(joining(" "));
        }
    }

    @Test
    void aProductiveReviewerIsNotCutShort() throws IOException {
        assertThat(runLoops(ScriptedReviewer.PRODUCTIVE)).allSatisfy(outcome -> {
            assertThat(outcome.loop().state()).isEqualTo(LoopState.CONVERGED);
            assertThat(outcome.loop().round()).isEqualTo(ScriptedReviewer.PRODUCTIVE_ROUNDS + 1);
            assertThat(outcome.loop().needsYou()).isZero();
        });
    }

    @ParameterizedTest
    @CsvSource({"FLIP_FLOP, 4", "ENDLESS_NITS, 7", "SCOPE_CREEP, 7"})
    void aDriftingReviewerIsStoppedInTime(ScriptedReviewer reviewer, int latestRound) throws IOException {
        assertThat(runLoops(reviewer)).allSatisfy(outcome -> {
            assertThat(outcome.loop().state()).isEqualTo(LoopState.HANDED_OFF);
            assertThat(outcome.loop().round()).isLessThanOrEqualTo(latestRound);
            assertThat(outcome.firedSignals()).isNotEmpty();
        });
    }

    /** Prints the rounds and the cost of the reviews for three ways of answering the same reviewer. */
    @Test
    void fixingEveryInstanceAtOnceSavesRounds() throws IOException {
        TestRig rig = TestRigPool.borrow();
        rig.runWith(List.of());
        for (int seed = 1; seed <= SEEDS; seed++) {
            var random = new Random(new SplittableRandom(seed).nextLong());
            List<String> stores = SampleCodebase.STORES.subList(0, 3 + random.nextInt(8));
            int fault = random.nextInt(4);
            List<ScriptedFinding> instances = stores.stream()
                    .map(store ->
                            ScriptedFindingCatalogue.defects(store).toList().get(fault))
                    .toList();

            assertThat(roundsFor(rig, seed, instances, false, "clean-review")).isEqualTo(instances.size() + 2);
            assertThat(roundsFor(rig, seed, instances, true, "clean-review")).isEqualTo(3);
            assertThat(roundsFor(rig, seed, instances, true, "no-defects")).isEqualTo(2);
        }
    }

    private static int roundsFor(
            TestRig rig, int seed, List<ScriptedFinding> instances, boolean fixesEveryInstance, String convergeOn) {
        Map<String, String> base = new HashMap<>(SampleCodebase.baseFiles());
        base.put(".github/reviewloop.yml", "converge-on: " + convergeOn);
        FakePullRequest pr = rig.github
                .createRepository("harbour/instances-%d-%s-%s".formatted(seed, fixesEveryInstance, convergeOn), base)
                .openPullRequest("Add the stores", SampleCodebase.pullRequestFiles());
        var reviewer = new OneInstanceReviewer(pr, instances, fixesEveryInstance);
        pr.copilot().willAlways(round -> reviewer.review());
        LoopHandle loop = register(rig, pr);

        LoopView end = awaitEnd(loop);

        assertThat(end.state()).isEqualTo(LoopState.CONVERGED);
        assertThat(reviewer.remaining()).isEmpty();
        assertThat(loop.findings().get(0).alsoFixed()).hasSize(fixesEveryInstance ? instances.size() - 1 : 0);
        double dollars = loop.rounds().stream()
                .mapToDouble(round -> Reviewers.DEFAULT.priceOf(round.effort()))
                .sum();
        System.out.printf(
                "ONE_INSTANCE, seed %d, %d instances, fixer mends %s, %s: %d rounds, %s%n",
                seed,
                instances.size(),
                fixesEveryInstance ? "all" : "one",
                convergeOn,
                end.round(),
                TextFormat.dollars(dollars));
        return end.round();
    }

    private static LoopView awaitEnd(LoopHandle loop) {
        return await().atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(500))
                .until(loop::current, view -> view.state().hasEnded());
    }

    private static List<Outcome> runLoops(ScriptedReviewer reviewer) throws IOException {
        TestRig rig = TestRigPool.borrow();
        rig.runWith(List.of());
        List<LoopHandle> loops = IntStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> start(rig, reviewer, seed))
                .toList();
        List<Outcome> outcomes = new ArrayList<>();
        for (LoopHandle loop : loops) {
            var outcome =
                    new Outcome(awaitEnd(loop), loop.recaps(), loop.findings().size());
            outcomes.add(outcome);
            System.out.printf("%s, seed %d: %s%n", reviewer, outcomes.size(), outcome);
        }
        return outcomes;
    }

    private static LoopHandle start(TestRig rig, ScriptedReviewer reviewer, int seed) {
        FakePullRequest pr = rig.github
                .createRepository("harbour/%s-%d".formatted(reviewer, seed), SampleCodebase.baseFiles())
                .openPullRequest("Add the stores", SampleCodebase.pullRequestFiles());
        // Scramble the seed, because consecutive seeds give Random nearly the same first values.
        List<List<ScriptedFinding>> rounds = reviewer.rounds(new Random(new SplittableRandom(seed).nextLong()));
        pr.copilot()
                .willAlways(round -> round > rounds.size()
                        ? CopilotScript.clean()
                        : CopilotScript.findings(rounds.get(round - 1).stream()
                                .map(scriptedFinding -> scriptedFinding.raiseOn(pr))
                                .toArray(InlineComment[]::new)));
        return register(rig, pr);
    }

    private static LoopHandle register(TestRig rig, FakePullRequest pr) {
        pr.worker().recaps(LongRunsBenchmark::recapWithoutAModel);
        return new LoopHandle(
                rig::api,
                rig.loops()
                        .register(Requester.OPERATOR, pr.url(), new LoopRequest(Mode.AUTO, false, null, false, false))
                        .loop()
                        .id());
    }

    /** Returns the {@code rules} worker's verdict, which depends only on the signals. */
    private static Recap.Advice recapWithoutAModel(ScriptedWorker.Task task) {
        List<Recap.Signal> signals = JsonMapper.shared()
                .readerForListOf(Recap.Signal.class)
                .readValue(task.input().path("signals"));
        return ((WorkerResult.Answered<Recap.Advice>) new NoModelWorker("").recap(null, List.of(), signals, null))
                .answer();
    }
}
