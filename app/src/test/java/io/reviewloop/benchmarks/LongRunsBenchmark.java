package io.reviewloop.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.access.Requester;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Recap;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Rig;
import io.reviewloop.worker.RulesWorker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Where the loop stops for each scripted reviewer. Not run with the tests, as it takes minutes; docs/long-runs.md has the command. */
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
                            fired());
        }

        String fired() {
            return recaps.stream()
                    .flatMap(recap -> recap.signals().stream())
                    .filter(Recap.Signal::fired)
                    .map(signal -> signal.name() + ": " + signal.evidence())
                    .collect(joining(" "));
        }
    }

    @Test
    void aProductiveReviewerIsNotCutShort() throws IOException {
        assertThat(play(Reviewer.PRODUCTIVE)).allSatisfy(outcome -> {
            assertThat(outcome.loop().state()).isEqualTo(LoopState.CONVERGED);
            assertThat(outcome.loop().round()).isEqualTo(Reviewer.PRODUCTIVE_ROUNDS + 1);
            assertThat(outcome.loop().needsYou()).isZero();
        });
    }

    @ParameterizedTest
    @CsvSource({"FLIP_FLOP, 4", "ENDLESS_NITS, 7", "SCOPE_CREEP, 7"})
    void aDriftingReviewerIsStoppedInTime(Reviewer reviewer, int latest) throws IOException {
        assertThat(play(reviewer)).allSatisfy(outcome -> {
            assertThat(outcome.loop().state()).isEqualTo(LoopState.HANDED_OFF);
            assertThat(outcome.loop().round()).isLessThanOrEqualTo(latest);
            assertThat(outcome.fired()).isNotEmpty();
        });
    }

    private static List<Outcome> play(Reviewer reviewer) throws IOException {
        Rig rig = Rig.shared();
        rig.use(List.of());
        List<LoopHandle> loops = IntStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> start(rig, reviewer, seed))
                .toList();
        List<Outcome> outcomes = new ArrayList<>();
        for (LoopHandle loop : loops) {
            LoopView end = await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(500))
                    .until(loop::now, view -> view.state().hasEnded());
            var outcome = new Outcome(end, loop.recaps(), loop.findings().size());
            outcomes.add(outcome);
            System.out.printf("%s, seed %d: %s%n", reviewer, outcomes.size(), outcome);
        }
        return outcomes;
    }

    private static LoopHandle start(Rig rig, Reviewer reviewer, int seed) {
        FakePullRequest pr = rig.github
                .createRepository("harbour/%s-%d".formatted(reviewer, seed), Ferry.base())
                .openPullRequest("Add the stores", Ferry.pullRequest());
        // Neighbouring seeds would give Random much the same first draws.
        List<List<Point>> rounds = reviewer.rounds(new Random(new SplittableRandom(seed).nextLong()));
        pr.copilot()
                .willAlways(round -> round > rounds.size()
                        ? Script.clean()
                        : Script.findings(rounds.get(round - 1).stream()
                                .map(point -> point.raiseOn(pr))
                                .toArray(InlineComment[]::new)));
        pr.worker().recaps(LongRunsBenchmark::recapWithoutAModel);
        return new LoopHandle(
                rig::api,
                rig.loops()
                        .register(Requester.OPERATOR, pr.url(), Loop.Options.of(Mode.AUTO))
                        .loop()
                        .id());
    }

    /** The {@code rules} worker's own verdict, which goes by the signals alone. */
    private static Recap.Advice recapWithoutAModel(ScriptedWorker.Task task) {
        List<Recap.Signal> signals = JsonMapper.shared()
                .readerForListOf(Recap.Signal.class)
                .readValue(task.input().path("signals"));
        return new RulesWorker("").recap(null, List.of(), signals, null);
    }
}
