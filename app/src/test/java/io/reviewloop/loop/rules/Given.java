package io.reviewloop.loop.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.BotSignals;
import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.ListedReviewers;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.Reviewers;
import io.reviewloop.testing.SampleData;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Builds a pull request and its stored loop for the rules, so that a test states only what differs from a fresh loop.
 */
public final class Given {
    public static final CommitId HEAD = new CommitId("a".repeat(40));
    public static final Instant NOON = Instant.parse("2026-12-01T12:00:00Z");

    private static final LoopPolicy POLICY = new LoopPolicy(
            new LoopPolicy.Limits(
                    Duration.ofMinutes(20),
                    Duration.ofHours(1),
                    Duration.ofMinutes(5),
                    ReviewerRoles.COPILOT_ALONE,
                    new Backoff(Duration.ofSeconds(5)),
                    Duration.ofMinutes(2),
                    10,
                    30,
                    null,
                    Duration.ofMinutes(2),
                    Duration.ofHours(1),
                    new LoopPolicy.SpendCaps(50, null, 20_000_000),
                    new PrivacyPolicy(false, List.of())),
            RepositorySettings.DEFAULTS,
            LoopPolicy.Builds.LOCAL);

    private final List<Review> reviews = new ArrayList<>();
    private final List<StoredReview> seen = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<Recap> recaps = new ArrayList<>();
    private final List<ReviewRequest> requests = new ArrayList<>();
    private final List<Proposal> approved = new ArrayList<>();
    private final List<Snapshot.ReviewerVerdict> opinions = new ArrayList<>();
    private final Map<NodeId, ReviewThread> threads = new HashMap<>();
    private final List<SlashCommand> commands = new ArrayList<>();
    private String lastSeenBase = "main";
    private Verification verification = Verification.withoutBuild(Verification.Result.VERIFIED);
    private Checks checks = Checks.NONE;
    private Checks baseChecks = Checks.UNKNOWN;
    private List<CheckRun> runs = List.of();
    private Checks.Baseline baseline;
    private boolean autoMerge;
    private String description = "";
    private LoopStatus status = new LoopStatus(
            LoopState.ACTIVE, Phase.STARTING, new Cause.Working(""), 0, 0, null, null, MonitoringMode.NONE);
    private RepositorySettings repository = RepositorySettings.DEFAULTS;
    private PullRequestTimeline timeline = PullRequestTimeline.EMPTY;
    private int run = 1;
    private int deletedReviews;
    private WriteIntent intent;
    private Snapshot.StatusComment statusComment;
    private Reviewer reviewer = Reviewers.DEFAULT;
    private Set<String> requestedBots = Set.of();
    private boolean singleIteration;
    private final List<ReviewerRoles.Entry> listed = new ArrayList<>();
    private final List<BotPosts.PostedReview> botReviews = new ArrayList<>();
    private final Map<String, BotPosts.Comment> summaries = new HashMap<>();
    private final List<BotPosts.Request> requestComments = new ArrayList<>();
    private List<ReviewerStatus> reviewerStatuses = List.of();
    private CountedHeads countedHeads;
    private boolean publishesStatus;
    private SentCommitStatus sentStatus;
    private CommitStatus shownStatus;
    private Mode mode = Mode.AUTO;
    private CarriedState earlier;

    Given review(String sample) {
        return review(sample, HEAD, 0);
    }

    /** Adds a review that GitHub shows at the head. The findings in its body are stored, untriaged. */
    Given review(String sample, CommitId requestedHead, int earlierOpenThreads) {
        return reviewWithBody(SampleData.reviewBody(sample), requestedHead, earlierOpenThreads);
    }

    Given reviewWithBody(String body, CommitId requestedHead, int earlierOpenThreads) {
        storedReview(body, requestedHead, earlierOpenThreads);
        RuleInput input = inputAfter(Duration.ZERO);
        Review review = reviews.get(reviews.size() - 1);
        return record(ReviewBodyObserver.ofNewReview(
                input, review, seen.get(seen.size() - 1), input.snapshot().threadsOf(review)));
    }

    /** Adds a review that is stored, without any of the findings in its body. */
    Given storedReview(String body, CommitId requestedHead, int earlierOpenThreads) {
        unseenReview(body, NOON);
        Review review = reviews.get(reviews.size() - 1);
        requests.replaceAll(request -> request.answeredBy() == null ? request.withAnswer(review.id()) : request);
        seen.add(new StoredReview(
                review.id(),
                reviewer.name(),
                1,
                review.isRound() ? reviews.size() : null,
                "url",
                HEAD,
                requestedHead,
                earlierOpenThreads,
                0,
                null,
                NOON,
                NOON,
                false));
        return this;
    }

    /** Adds a review that exists only on GitHub until {@link #observed} stores it. */
    Given unseenReview(String body, Instant submittedAt) {
        return unseenReview(body, submittedAt, HEAD);
    }

    Given unseenReview(String body, Instant submittedAt, CommitId commit) {
        reviews.add(new Review(
                new NodeId("review " + (reviews.size() + deletedReviews)),
                "url",
                commit,
                submittedAt,
                null,
                reviewer.read(body)));
        return this;
    }

    Given latestReviewDeleted() {
        reviews.remove(reviews.size() - 1);
        deletedReviews++;
        return this;
    }

    /**
     * Adds a thread that the reviewer opened in the latest review. It exists only on GitHub until {@link #observed} stores
     * it.
     */
    Given thread(String path, int line, boolean resolved) {
        NodeId id = new NodeId("thread at " + threads.size());
        var comment = new ReviewComment(
                id.value(),
                ReviewComment.AuthorKind.REVIEWER,
                reviewer.name(),
                false,
                "A defect.",
                "",
                new NodeId("review " + (reviews.size() - 1)));
        threads.put(id, new ReviewThread(id, resolved, false, path, line, null, List.of(comment)));
        return this;
    }

    Given command(SlashCommand command) {
        commands.add(command);
        return this;
    }

    Given timeline(PullRequestTimeline events) {
        timeline = events;
        return this;
    }

    /** Records the new reviews, requests and findings, as a pass does before it decides. */
    Given observed() {
        return observedAfter(Duration.ZERO);
    }

    Given observedAfter(Duration time) {
        List<LoopEvent> events = observeAfter(time);
        StoredLoop after = LoopUpdate.apply(
                        inputAfter(time).stored(), events, NOON.plus(time), table -> requests.size())
                .stored();
        seen.clear();
        seen.addAll(after.reviews());
        requests.clear();
        requests.addAll(after.requests());
        lastSeenBase = after.loop().tracking().baseBranch();
        reviewerStatuses = after.loop().reviewers();
        countedHeads = after.loop().tracking().rounds();
        return record(events);
    }

    private Given record(List<LoopEvent> observations) {
        for (LoopEvent observation : observations) {
            if (observation instanceof ReviewEvent.NewFinding found) {
                findings.add(new Finding(
                        findings.size(),
                        found.remark(),
                        found.threadState(),
                        Finding.PriorState.NONE,
                        found.decision(),
                        null,
                        null));
            }
        }
        return this;
    }

    /** Gives the latest finding this decision, and marks it as answered. */
    Given answered(Decision decision) {
        Finding last = findings.remove(findings.size() - 1);
        findings.add(new Finding(
                last.id(),
                last.remark(),
                last.threadState(),
                last.priorState(),
                decision,
                null,
                new Finding.Answer(NOON, "url", null, false)));
        return this;
    }

    /** The latest finding could not be judged for want of a model. */
    Given unjudged(boolean handedOff) {
        Finding last = findings.remove(findings.size() - 1);
        var past = new Finding.PriorState(0, false, false, "", null, false, handedOff);
        findings.add(new Finding(
                last.id(),
                last.remark(),
                last.threadState(),
                past,
                BuiltInRule.NO_MODEL.escalate("No model."),
                null,
                null));
        return this;
    }

    /** A snapshot has shown the latest finding's thread as resolved, but this one shows it open. */
    Given seenResolved() {
        Finding last = findings.remove(findings.size() - 1);
        findings.add(new Finding(
                last.id(),
                last.remark(),
                new Finding.ThreadState(false, null, null),
                last.priorState(),
                last.decision(),
                null,
                last.answer()));
        return this;
    }

    Given threadsResolved() {
        threads.replaceAll(
                (id, old) -> new ReviewThread(id, true, false, old.path(), old.line(), null, old.comments()));
        return seenResolved();
    }

    Given personCommentsIn(NodeId id) {
        List<ReviewComment> comments = new ArrayList<>(threads.get(id).comments());
        comments.add(
                new ReviewComment("theirs", ReviewComment.AuthorKind.TOKEN_OWNER, "owner", true, "Not so.", "", null));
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
                Change.RevertState.STANDING,
                Change.ScopeExcess.UNKNOWN,
                false,
                baseline,
                false));
        return this;
    }

    Given prepared(Verification result) {
        verification = result;
        return change(Change.State.PREPARED, HEAD);
    }

    /** Gives the head one check in this state, or no checks for NONE and UNKNOWN. */
    Given checks(Checks.State state) {
        if (state == Checks.State.NONE || state == Checks.State.UNKNOWN) {
            checks = new Checks(state, List.of());
            return this;
        }
        return checks(SampleData.checkRuns("build " + state));
    }

    Given baseChecks(List<CheckRun> all) {
        baseChecks = Checks.of(all);
        return this;
    }

    Given checks(List<CheckRun> all) {
        runs = CheckRun.newest(all);
        checks = Checks.of(runs);
        return this;
    }

    /** Makes the head a commit that ReviewLoop pushed at noon. */
    Given pushed(Checks.Baseline before) {
        baseline = before;
        return change(Change.State.PUSHED, new CommitId("b".repeat(40)), HEAD);
    }

    /** Adds a push of ours that only the checks can verify. Somebody else has pushed the head on top of it. */
    Given unverifiedPushBelowTheHead(Checks.Baseline before) {
        baseline = before;
        verification = Verification.withoutBuild(Verification.Result.INCOMPLETE);
        return change(Change.State.PUSHED, new CommitId("b".repeat(40)));
    }

    Given statusAfter(Step step) {
        status = LoopStatus.during(step, inputAfter(Duration.ZERO).stored());
        return this;
    }

    Given mode(Mode other) {
        mode = other;
        return this;
    }

    /** Makes the loop that of a {@code reviewloop run}. */
    Given continuing(CarriedState state) {
        earlier = state;
        return this;
    }

    /** The state that the next run reads from the status comment. */
    CarriedState carried() {
        RuleInput input = inputAfter(Duration.ZERO);
        var state = CarriedStateRules.current(status, input.snapshot(), input.stored(), earlier, input.limits(), NOON);
        return CarriedStateCodec.decode(new StatusTrailer(CarriedStateCodec.encode(state), null))
                .orElseThrow();
    }

    Given publishingStatus() {
        publishesStatus = true;
        return this;
    }

    /** Sets what the loop last sent and what GitHub shows. Either may be null. */
    Given commitStatus(SentCommitStatus sent, CommitStatus shown) {
        sentStatus = sent;
        shownStatus = shown;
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
        opinions.add(new Snapshot.ReviewerVerdict(new NodeId("id"), "url", "renovate", true, "", true));
        return this;
    }

    Given statusComment(String digest) {
        statusComment = new Snapshot.StatusComment(new NodeId("id"), "url", digest, Map.of());
        return this;
    }

    /** Makes this edit of the description the latest finding's fix. GitHub shows the description as {@code shown}. */
    Given reworded(DescriptionEdit rewording, String shown) {
        Finding last = findings.remove(findings.size() - 1);
        var fix = new Finding.Fix(null, true, "Reworded.", null, rewording);
        findings.add(new Finding(
                last.id(), last.remark(), last.threadState(), last.priorState(), last.decision(), fix, null));
        description = shown;
        return this;
    }

    Given requestUnanswered() {
        return request(ReviewRequest.Outcome.UNKNOWN, HEAD, NOON);
    }

    Given repositoryFile(String content) {
        repository = RepositoryFileParser.parse(RepositoryFileParser.PATHS.get(0), content.getBytes(UTF_8));
        return this;
    }

    Given threadOpenAfterOurResolve() {
        findings.add(new Finding(
                findings.size(),
                new Finding.Remark(
                        Finding.Source.THREAD, "thread", null, 0, "a.txt", 1, "A leak.", "url", "Copilot", ""),
                Finding.ThreadState.OPEN,
                Finding.PriorState.NONE,
                null,
                null,
                new Finding.Answer(NOON, "url", NOON, false)));
        return this;
    }

    /** Adds an open thread that ReviewLoop has declined. Its visible reply may belong to an earlier revision. */
    Given declinedThread(int revision, int revisionOfReply) {
        Finding finding = EarlierRoundFixtures.answered(
                EarlierRoundFixtures.raised(findings.size(), 0, "a.txt", 1, "A nit."), "decline.style");
        findings.add(new Finding(
                finding.id(),
                finding.remark(),
                finding.threadState(),
                new Finding.PriorState(revision, false, false, "", null, false, false),
                finding.decision(),
                null,
                finding.answer()));
        String marker =
                new CommentMarkers.Reply(Action.DECLINE, "decline.style", null, false, revisionOfReply).inThread();
        List<ReviewComment> comments = List.of(
                new ReviewComment("url", ReviewComment.AuthorKind.REVIEWER, "Copilot", false, "A nit.", "", null),
                new ReviewComment("reply", ReviewComment.AuthorKind.REVIEWLOOP, "us", true, marker, "", null));
        NodeId id = new NodeId(finding.remark().key());
        threads.put(id, new ReviewThread(id, false, false, "a.txt", 1, null, comments));
        return this;
    }

    /** Adds a change and the findings so far, which a person approved on an older head knowing of any merge risk. */
    Given approvedRoundPushedAs(CommitId commit) {
        CommitId base = new CommitId("b".repeat(40));
        change(Change.State.PUSHED, base, commit);
        RuleInput input = inputAfter(Duration.ZERO);
        approved.add(Proposal.of(
                input.stored().loop(),
                base,
                changes.get(changes.size() - 1),
                findings,
                ApprovalRules.mergeRisk(input)));
        return this;
    }

    Given approvedByTeammate() {
        opinions.add(new Snapshot.ReviewerVerdict(new NodeId("id"), "url", "teammate", true, "", false));
        return this;
    }

    Given requestTaken() {
        return request(ReviewRequest.Outcome.TAKEN, HEAD, NOON);
    }

    Given request(ReviewRequest.Outcome outcome, CommitId head, Instant at) {
        requests.add(new ReviewRequest(requests.size(), 1, reviewer.name(), head, outcome, null, at, false, null));
        return this;
    }

    Given baseWas(String branch) {
        lastSeenBase = branch;
        return this;
    }

    Given unansweredWrite() {
        intent = new WriteIntent(WriteIntent.Kind.REPLY, NOON);
        return this;
    }

    Given reviewer(Reviewer other) {
        reviewer = other;
        return this;
    }

    Given listed(Reviewer profile, ReviewerRole role) {
        listed.add(ReviewerRoles.Entry.of(profile, role));
        return this;
    }

    /** Edits the bot's one comment in the conversation. */
    Given botSays(ReviewBot bot, String text, Instant at) {
        summaries.put(
                bot.name(), new BotPosts.Comment(bot.botLogin(), new BotActivity.Comment("summary", NOON, at, text)));
        return this;
    }

    Given botReview(ReviewBot bot, String body, CommitId commit, boolean withThread) {
        var id = new NodeId("bot review " + botReviews.size());
        botReviews.add(new BotPosts.PostedReview(bot.botLogin(), id, "url", commit, NOON, body));
        if (withThread) {
            var thread = new NodeId("thread of " + id);
            var comment =
                    new ReviewComment("url", ReviewComment.AuthorKind.BOT, bot.botLogin(), false, "A defect.", "", id);
            threads.put(thread, new ReviewThread(thread, false, false, "a.txt", 1, null, List.of(comment)));
        }
        return this;
    }

    /** Adds our decline to each thread, as another database would have left it. */
    Given threadsDeclinedOnGitHub() {
        String marker = new CommentMarkers.Reply(Action.DECLINE, "decline.style", null, false, 0).inThread();
        var reply = new ReviewComment("reply", ReviewComment.AuthorKind.REVIEWLOOP, "us", true, marker, "", null);
        threads.replaceAll((id, old) ->
                new ReviewThread(id, true, false, old.path(), old.line(), null, List.of(old.firstComment(), reply)));
        return this;
    }

    /** Adds a request that both the database and GitHub show. */
    Given asked(ReviewBot bot, Instant at) {
        return requestOf(bot, ReviewRequest.Outcome.TAKEN, at).requestComment(bot, at);
    }

    Given requestOf(ReviewBot bot, ReviewRequest.Outcome outcome, Instant at) {
        requests.add(new ReviewRequest(requests.size(), run, bot.name(), HEAD, outcome, null, at, false, null));
        return this;
    }

    Given requestComment(ReviewBot bot, Instant at) {
        requestComments.add(new BotPosts.Request(bot.key(), HEAD, at));
        return this;
    }

    List<ReviewerStatus> reviewerStatuses() {
        return reviewerStatuses;
    }

    Given reviewPending() {
        requestedBots = Set.of(reviewer.botLogin());
        return this;
    }

    Given singleIteration() {
        singleIteration = true;
        return this;
    }

    public static Loop freshLoop() {
        return new Given().inputAfter(Duration.ZERO).loop();
    }

    Step decide() {
        return decideAfter(Duration.ZERO);
    }

    Step decideAfter(Duration time) {
        return Rules.decide(Rules.BY_PRIORITY, inputAfter(time));
    }

    List<LoopEvent> observeAfter(Duration time) {
        return SnapshotObserver.observeAll(inputAfter(time));
    }

    RuleInput inputAfter(Duration time) {
        PullRequest pullRequest = SampleData.pullRequest(description, HEAD);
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
                new Loop.Options(mode, singleIteration, null, false, false),
                status,
                run,
                1,
                0,
                1,
                null,
                null,
                new PullRequestTracking(
                        0,
                        HEAD,
                        NOON,
                        false,
                        lastSeenBase,
                        false,
                        null,
                        false,
                        false,
                        null,
                        List.of(),
                        reviewerStatuses,
                        countedHeads),
                changes.stream().anyMatch(change -> change.baseOid().equals(HEAD))
                        ? new CommitId("c".repeat(40))
                        : null,
                sentStatus,
                NOON,
                NOON,
                NOON);
        return new RuleInput(
                new Snapshot(
                                pullRequest,
                                null,
                                reviewer,
                                requestedBots,
                                reviews,
                                threads,
                                statusComment,
                                false,
                                opinions,
                                commands,
                                Set.of(),
                                checks,
                                runs,
                                shownStatus,
                                baseChecks,
                                timeline,
                                new BotPosts(botReviews, List.copyOf(summaries.values()), requestComments),
                                ListedReviewers.COPILOT_ALONE)
                        .forReviewers(new ReviewerRoles(listed).over(ReviewerRoles.COPILOT_ALONE), BotSignals.NONE),
                new StoredLoop(
                        loop,
                        seen,
                        requests,
                        findings,
                        changes,
                        recaps,
                        approved,
                        intent,
                        List.of(),
                        StoredLoop.EstimatedSpend.NONE),
                new LoopPolicy(POLICY.limits(), repository, POLICY.builds(), publishesStatus, earlier),
                NOON.plus(time));
    }
}
