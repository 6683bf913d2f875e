package io.reviewloop.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.model.Action;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Change;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Comment;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.Proposal;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Rewording;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.Timeline;
import io.reviewloop.model.Verification;
import io.reviewloop.model.Watch;
import io.reviewloop.review.ReviewBodies;
import io.reviewloop.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** A pull request and its ledger, so that a test states only what differs from a fresh loop. */
final class Given {
    static final CommitId HEAD = new CommitId("a".repeat(40));
    static final Instant NOON = Instant.parse("2026-12-01T12:00:00Z");

    private static final Policy POLICY = new Policy(
            new Policy.Limits(
                    Duration.ofMinutes(20),
                    Duration.ofHours(1),
                    new Backoff(Duration.ofSeconds(5)),
                    Duration.ofMinutes(2),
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
    private final List<ReviewRequest> requests = new ArrayList<>();
    private final List<Proposal> approved = new ArrayList<>();
    private final List<Snapshot.Opinion> opinions = new ArrayList<>();
    private final Map<NodeId, ReviewThread> threads = new HashMap<>();
    private String lastSeenBase = "main";
    private Verification verification = Verification.withoutBuild(Verification.Result.VERIFIED);
    private Checks checks = Checks.NONE;
    private List<CheckRun> runs = List.of();
    private Checks.Baseline baseline;
    private boolean autoMerge;
    private String description = "";
    private Status status = new Status(LoopState.ACTIVE, Phase.STARTING, "", 0, 0, null, null, Watch.NONE);
    private RepositoryRules repository = RepositoryRules.DEFAULTS;
    private Timeline timeline = Timeline.EMPTY;
    private int run = 1;
    private Intent intent;
    private Snapshot.StatusComment statusComment;
    private boolean copilotRequested;
    private boolean singleIteration;

    Given review(String sample) {
        return review(sample, HEAD, 0);
    }

    /** GitHub says that it is of the head. What its body holds is in the ledger, untriaged. */
    Given review(String sample, CommitId requestedHead, int earlierOpenThreads) {
        return reviewSaying(Samples.reviewBody(sample), requestedHead, earlierOpenThreads);
    }

    Given reviewSaying(String body, CommitId requestedHead, int earlierOpenThreads) {
        storedReview(body, requestedHead, earlierOpenThreads);
        return record(BodyIntake.ofNewReview(
                after(Duration.ZERO), reviews.get(reviews.size() - 1), seen.get(seen.size() - 1)));
    }

    /** The ledger knows the review, and nothing of its body. */
    Given storedReview(String body, CommitId requestedHead, int earlierOpenThreads) {
        unseenReview(body, NOON);
        Review review = reviews.get(reviews.size() - 1);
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
        return this;
    }

    /** Only GitHub has it, until {@link #observed}. */
    Given unseenReview(String body, Instant submittedAt) {
        reviews.add(new Review(
                new NodeId("review " + reviews.size()), "url", HEAD, submittedAt, null, ReviewBodies.read(body)));
        return this;
    }

    /** Copilot opened it in the latest review. Only GitHub has it, until {@link #observed}. */
    Given thread(String path, int line, boolean resolved) {
        NodeId id = new NodeId("thread at " + threads.size());
        var comment = new Comment(
                id.value(),
                Comment.Speaker.COPILOT,
                "Copilot",
                false,
                "A defect.",
                "",
                new NodeId("review " + (reviews.size() - 1)));
        threads.put(id, new ReviewThread(id, resolved, false, path, line, null, List.of(comment)));
        return this;
    }

    Given timeline(Timeline events) {
        timeline = events;
        return this;
    }

    /** Records the new reviews and findings, as a pass does before it decides. */
    Given observed() {
        return record(observeAfter(Duration.ZERO));
    }

    private Given record(List<Observation> observations) {
        for (Observation observation : observations) {
            if (observation instanceof Observation.NewReview review) {
                seen.add(review.review());
            } else if (observation instanceof Observation.NewFinding found) {
                findings.add(new Finding(
                        findings.size(),
                        found.remark(),
                        found.standing(),
                        Finding.Past.NONE,
                        found.decision(),
                        null,
                        null));
            }
        }
        return this;
    }

    /** The latest finding is decided like this, and answered. */
    Given answered(Decision decision) {
        Finding last = findings.remove(findings.size() - 1);
        findings.add(new Finding(
                last.id(),
                last.remark(),
                last.standing(),
                last.past(),
                decision,
                null,
                new Finding.Answer(NOON, "url", null, false)));
        return this;
    }

    /** The latest finding could not be judged for want of a model. */
    Given unjudged(boolean handedOff) {
        Finding last = findings.remove(findings.size() - 1);
        var past = new Finding.Past(0, false, false, "", null, false, handedOff);
        findings.add(new Finding(
                last.id(), last.remark(), last.standing(), past, Rail.NO_MODEL.escalate("No model."), null, null));
        return this;
    }

    /** A snapshot has shown the latest finding's thread as resolved, but this one shows it open. */
    Given seenResolved() {
        Finding last = findings.remove(findings.size() - 1);
        findings.add(new Finding(
                last.id(),
                last.remark(),
                new Finding.Standing(false, null, null),
                last.past(),
                last.decision(),
                null,
                last.answer()));
        return this;
    }

    Given personCommentsIn(NodeId id) {
        List<Comment> comments = new ArrayList<>(threads.get(id).comments());
        comments.add(new Comment("theirs", Comment.Speaker.TOKEN_OWNER, "owner", true, "Not so.", "", null));
        threads.put(id, new ReviewThread(id, false, false, "a.txt", 1, null, comments));
        return this;
    }

    Given resumed() {
        run++;
        return this;
    }

    List<Finding> findings() {
        return findings;
    }

    Given roundsOfOlderHeads(int count) {
        IntStream.range(0, count).forEach(round -> review("18-e-clean.md", new CommitId("b".repeat(40)), 0));
        return this;
    }

    Given recapAt(int round) {
        recaps.add(new Recap(
                round, Recap.Verdict.CONTINUE, false, Recap.Verdict.CONTINUE, "", List.of(), List.of(), false, NOON));
        return this;
    }

    Given change(Change.State state, CommitId base) {
        return change(state, base, new CommitId("c".repeat(40)));
    }

    private Given change(Change.State state, CommitId base, CommitId commit) {
        changes.add(new Change(
                changes.size(),
                new UUID(0, 0),
                1,
                reviews.size(),
                state,
                base,
                "",
                List.of(),
                verification,
                commit,
                NOON,
                List.of(),
                Change.Fate.STANDING,
                Change.Reach.UNKNOWN,
                false,
                baseline));
        return this;
    }

    Given prepared(Verification result) {
        verification = result;
        return change(Change.State.PREPARED, HEAD);
    }

    /** The head has one check in this state, unless that is NONE or UNKNOWN. */
    Given checks(Checks.State state) {
        if (state == Checks.State.NONE || state == Checks.State.UNKNOWN) {
            checks = new Checks(state, List.of());
            return this;
        }
        return checks(Samples.checkRuns("build " + state));
    }

    Given checks(List<CheckRun> all) {
        runs = CheckRun.newest(all);
        checks = Checks.of(runs);
        return this;
    }

    /** The head is a push of ours, made at noon. */
    Given pushed(Checks.Baseline before) {
        baseline = before;
        return change(Change.State.PUSHED, new CommitId("b".repeat(40)), HEAD);
    }

    Given restingAfter(Step step) {
        status = Status.during(step, after(Duration.ZERO).ledger());
        return this;
    }

    Given autoMerge() {
        autoMerge = true;
        return this;
    }

    Given approved(Proposal proposal) {
        approved.add(proposal);
        return this;
    }

    Given approvedByBot() {
        opinions.add(new Snapshot.Opinion(new NodeId("id"), "url", "renovate", true, "", true));
        return this;
    }

    Given statusComment(String digest) {
        statusComment = new Snapshot.StatusComment(new NodeId("id"), "url", digest, Map.of());
        return this;
    }

    /** The latest finding's fix is this edit of the description, which GitHub shows as {@code shown}. */
    Given reworded(Rewording rewording, String shown) {
        Finding last = findings.remove(findings.size() - 1);
        var fix = new Finding.Fix(null, true, "Reworded.", null, rewording);
        findings.add(new Finding(last.id(), last.remark(), last.standing(), last.past(), last.decision(), fix, null));
        description = shown;
        return this;
    }

    Given requestUnanswered() {
        requests.add(
                new ReviewRequest(requests.size(), 1, HEAD, seen.size(), ReviewRequest.Outcome.UNKNOWN, null, NOON));
        return this;
    }

    Given repositoryFile(String content) {
        repository = RepositoryFile.parse(RepositoryFile.PATHS.get(0), content.getBytes(UTF_8));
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

    /** An open thread that we have answered. The reply that it shows may be to an earlier revision. */
    Given declinedThread(int revision, int revisionOfReply) {
        Finding finding = Earlier.answered(Earlier.raised(findings.size(), 0, "a.txt", 1, "A nit."), "decline.style");
        findings.add(new Finding(
                finding.id(),
                finding.remark(),
                finding.standing(),
                new Finding.Past(revision, false, false, "", null, false, false),
                finding.decision(),
                null,
                finding.answer()));
        String marker = new Markers.Reply(Action.DECLINE, "decline.style", null, false, revisionOfReply).inThread();
        List<Comment> comments = List.of(
                new Comment("url", Comment.Speaker.COPILOT, "Copilot", false, "A nit.", "", null),
                new Comment("reply", Comment.Speaker.REVIEWLOOP, "us", true, marker, "", null));
        NodeId id = new NodeId(finding.remark().key());
        threads.put(id, new ReviewThread(id, false, false, "a.txt", 1, null, comments));
        return this;
    }

    /** A person approved the findings so far and a change, on an older head, and knew of any danger. */
    Given approvedRoundPushedAs(CommitId commit) {
        CommitId base = new CommitId("b".repeat(40));
        change(Change.State.PUSHED, base, commit);
        Situation at = after(Duration.ZERO);
        approved.add(
                Proposal.of(at.ledger().loop(), base, changes.get(changes.size() - 1), findings, Approval.danger(at)));
        return this;
    }

    Given approvedByTeammate() {
        opinions.add(new Snapshot.Opinion(new NodeId("id"), "url", "teammate", true, ""));
        return this;
    }

    Given requestTaken() {
        requests.add(new ReviewRequest(requests.size(), 1, HEAD, seen.size(), ReviewRequest.Outcome.TAKEN, null, NOON));
        return this;
    }

    Given baseWas(String branch) {
        lastSeenBase = branch;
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
        return Rules.decide(Rules.BY_PRIORITY, after(time));
    }

    List<Observation> observeAfter(Duration time) {
        return Intake.everything(after(time));
    }

    Situation after(Duration time) {
        PullRequest pullRequest = Samples.pullRequest(description, HEAD);
        pullRequest = new PullRequest(
                pullRequest.id(),
                pullRequest.ref(),
                pullRequest.repositoryId(),
                pullRequest.url(),
                pullRequest.title(),
                pullRequest.author(),
                description,
                pullRequest.state(),
                false,
                pullRequest.inPrivateRepository(),
                pullRequest.labels(),
                pullRequest.baseBranch(),
                pullRequest.head(),
                new PullRequest.Merging(PullRequest.Mergeable.MERGEABLE, autoMerge, false));
        var loop = new Loop(
                1,
                new NodeId("id"),
                pullRequest.ref(),
                "url",
                "Title",
                "author",
                new Loop.Options(Mode.AUTO, singleIteration, null, false, false),
                status,
                run,
                1,
                0,
                1,
                null,
                null,
                null,
                new Sighting(0, HEAD, NOON, false, lastSeenBase, 0, false, null, false, false, null, List.of()),
                changes.stream().anyMatch(change -> change.baseOid().equals(HEAD))
                        ? new CommitId("c".repeat(40))
                        : null,
                NOON,
                NOON,
                NOON);
        return new Situation(
                new Snapshot(
                        pullRequest,
                        null,
                        copilotRequested,
                        reviews,
                        threads,
                        statusComment,
                        false,
                        opinions,
                        List.of(),
                        Set.of(),
                        checks,
                        runs,
                        timeline),
                new Ledger(
                        loop,
                        seen,
                        requests,
                        findings,
                        changes,
                        recaps,
                        approved,
                        intent,
                        List.of(),
                        new Ledger.Spent(0, 0)),
                new Policy(POLICY.limits(), repository, POLICY.builds()),
                NOON.plus(time));
    }
}
