package io.reviewloop.rules;

import io.reviewloop.model.Backoff;
import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Recap;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import io.reviewloop.review.ReviewBodies;
import io.reviewloop.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** A pull request and its ledger, so that a test states only what differs from a fresh loop. */
final class Given {
    static final String HEAD = "a".repeat(40);
    static final Instant NOON = Instant.parse("2026-12-01T12:00:00Z");

    private static final Policy POLICY = new Policy(
            new Policy.Limits(
                    Duration.ofMinutes(20),
                    Duration.ofHours(1),
                    new Backoff(Duration.ofSeconds(5)),
                    10,
                    30,
                    null,
                    Duration.ofMinutes(2),
                    Duration.ofHours(1),
                    new Policy.SpendCaps(50, null),
                    new Privacy(false, List.of())),
            RepositoryRules.DEFAULTS,
            Policy.Builds.HERE);

    private final List<Review> reviews = new ArrayList<>();
    private final List<SeenReview> seen = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<Recap> recaps = new ArrayList<>();
    private Intent intent;
    private boolean copilotRequested;
    private boolean singleIteration;

    Given review(String sample) {
        return review(sample, HEAD, 0);
    }

    /** GitHub says that it is of the head. Its body findings are in the ledger, untriaged. */
    Given review(String sample, String requestedHead, int earlierOpenThreads) {
        var review = new Review(
                "review " + reviews.size(), "url", HEAD, NOON, null, ReviewBodies.read(Samples.reviewBody(sample)));
        reviews.add(review);
        seen.add(new SeenReview(
                review.id(),
                1,
                review.isRound() ? reviews.size() : null,
                "url",
                HEAD,
                requestedHead,
                earlierOpenThreads,
                0,
                null,
                NOON,
                NOON));
        review.bodyFindings()
                .forEach(entry -> findings.add(new Finding(
                        findings.size(),
                        new Finding.Remark(
                                Finding.Source.BODY,
                                "key",
                                review.id(),
                                reviews.size(),
                                entry.path(),
                                entry.line(),
                                entry.text(),
                                "url",
                                "Copilot",
                                ""),
                        Finding.Standing.OPEN,
                        Finding.Past.NONE,
                        null,
                        null,
                        null)));
        return this;
    }

    Given roundsOfOlderHeads(int count) {
        IntStream.range(0, count).forEach(round -> review("18-e-clean.md", "b".repeat(40), 0));
        return this;
    }

    Given recapAt(int round) {
        recaps.add(new Recap(
                round, Recap.Verdict.CONTINUE, false, Recap.Verdict.CONTINUE, "", List.of(), List.of(), false, NOON));
        return this;
    }

    Given change(Change.State state, String base) {
        changes.add(new Change(
                changes.size(),
                new UUID(0, 0),
                1,
                reviews.size(),
                state,
                base,
                "",
                List.of(),
                List.of(),
                "c".repeat(40),
                NOON,
                List.of(),
                Change.Fate.STANDING,
                Change.Reach.UNKNOWN,
                null));
        return this;
    }

    Given threadOpenAfterOurResolve() {
        findings.add(new Finding(
                findings.size(),
                new Finding.Remark(
                        Finding.Source.THREAD, "thread", null, 0, "a.txt", 1, "A leak.", "url", "Copilot", ""),
                Finding.Standing.OPEN,
                Finding.Past.NONE,
                null,
                null,
                new Finding.Answer(NOON, "url", NOON, false)));
        return this;
    }

    Given unansweredWrite() {
        intent = new Intent(Intent.Kind.REPLY, NOON);
        return this;
    }

    Given copilotRequested() {
        copilotRequested = true;
        return this;
    }

    Given singleIteration() {
        singleIteration = true;
        return this;
    }

    Step decide() {
        return decideAfter(Duration.ZERO);
    }

    Step decideAfter(Duration time) {
        PullRequest pullRequest = Samples.pullRequest("", HEAD);
        var loop = new Loop(
                1,
                "id",
                pullRequest.ref(),
                "url",
                "Title",
                "author",
                new Loop.Options(Mode.AUTO, singleIteration, null, false, false),
                new Status(LoopState.ACTIVE, Phase.STARTING, "", 0, 0, null, null, Watch.NONE),
                1,
                1,
                0,
                1,
                null,
                null,
                null,
                Sighting.first(pullRequest, NOON),
                changes.stream().anyMatch(change -> change.baseOid().equals(HEAD)) ? "c".repeat(40) : null,
                NOON,
                NOON,
                NOON);
        return Rules.decide(
                new Snapshot(
                        pullRequest,
                        null,
                        copilotRequested,
                        reviews,
                        Map.of(),
                        null,
                        false,
                        List.of(),
                        List.of(),
                        Set.of(),
                        Checks.NONE),
                new Ledger(
                        loop,
                        seen,
                        List.of(),
                        findings,
                        changes,
                        recaps,
                        List.of(),
                        intent,
                        List.of(),
                        new Ledger.Spent(0, 0)),
                POLICY,
                NOON.plus(time));
    }
}
