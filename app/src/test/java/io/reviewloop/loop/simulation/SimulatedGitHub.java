package io.reviewloop.loop.simulation;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.ListedReviewers;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.PartialResponseFixtures;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.Reviewers;
import io.reviewloop.testing.SampleData;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * The true state of a pull request on GitHub. It has more than a snapshot shows, such as the commit that each review
 * was really of.
 */
final class SimulatedGitHub {
    /** {@code change} is null for a person's commit. */
    record Commit(CommitId oid, UUID change) {}

    /** A head commit, with the newest runs of its checks. */
    record Head(CommitId oid, List<CheckRun> runs) {}

    /** A review that Copilot is working on. */
    record PendingReview(CommitId head, String base, boolean listed) {}

    /**
     * A submitted review. A {@code clean} one raises nothing new, and a {@code doubtful} one has a part that cannot be
     * interpreted.
     */
    record SubmittedReview(Review review, PendingReview request, boolean clean, boolean doubtful) {
        SubmittedReview pointedAt(CommitId commit) {
            return new SubmittedReview(
                    new Review(
                            review.id(), review.url(), commit, review.submittedAt(), review.effort(), review.report()),
                    request,
                    clean,
                    doubtful);
        }
    }

    final List<Commit> branch = new ArrayList<>();
    final Set<UUID> reverted = new HashSet<>();
    final Deque<PendingReview> pending = new ArrayDeque<>();
    final List<SubmittedReview> reviews = new ArrayList<>();
    final Map<String, SimulatedThread> threads = new LinkedHashMap<>();
    final Map<String, CommentMarkers.Reply> statusAnswers = new HashMap<>();
    final List<Snapshot.ReviewerVerdict> opinions = new ArrayList<>();
    final List<SlashCommand> commands = new ArrayList<>();
    final Map<CommitId, CommitStatus> commitStatuses = new HashMap<>();

    final Set<SimulatedFault> faultsMet = EnumSet.noneOf(SimulatedFault.class);
    final List<SimulatedBot> bots = new ArrayList<>();
    final List<BotPosts.Request> requestComments = new ArrayList<>();
    final LaggingValue<List<BotPosts.Request>> laggingRequestComments = new LaggingValue<>(this);
    final LaggingValue<Head> laggingHead = new LaggingValue<>(this);
    final LaggingValue<Boolean> laggingRequest = new LaggingValue<>(this);
    final LaggingValue<Snapshot.StatusComment> laggingStatus = new LaggingValue<>(this);

    IntSupplier lagInSeconds = () -> 0;
    String statusDigest = "";
    boolean checksRefused;
    boolean teamRequested;
    Instant now = Instant.parse("2026-12-01T22:00:00Z");
    PullRequest.State state = PullRequest.State.OPEN;
    PullRequest.Mergeable mergeable = PullRequest.Mergeable.MERGEABLE;
    Checks.State build = Checks.State.NONE;
    String base = "main";
    Instant lastForcePush;
    Instant lastBaseChange;
    boolean draft;
    boolean autoMerge;
    boolean reviewsOnPush;
    boolean lockedFork;
    private int ids;
    private final List<CheckRun> superseded = new ArrayList<>();
    final Set<CommitId> rerunByUs = new HashSet<>();

    SimulatedGitHub() {
        push(null);
    }

    /** Returns a new id. It is hexadecimal, because it also serves as a commit id. */
    String newId() {
        return Integer.toHexString(0xa000000 + ids++);
    }

    CommitId head() {
        return branch.get(branch.size() - 1).oid();
    }

    CommitId push(UUID change) {
        if (change == null) {
            laggingHead.catchUp();
        } else {
            laggingHead.rememberBeforeWrite(currentHead(), SimulatedFault.PUSH_NOT_SHOWN);
        }
        branch.add(new Commit(new CommitId(newId()), change));
        superseded.clear();
        if (build != Checks.State.NONE && build != Checks.State.UNKNOWN) {
            build = Checks.State.PENDING;
        }
        if (reviewsOnPush && !isCopilotListed()) {
            startReview(true);
        }
        bots.forEach(SimulatedBot::onPush);
        return head();
    }

    void rerun() {
        superseded.add(currentRun());
        build = Checks.State.PENDING;
    }

    private CheckRun currentRun() {
        return new CheckRun(
                new Checks.Check(new NodeId(head() + "/" + superseded.size()), "build", build),
                new CheckRun.Suite(new NodeId("suite"), "CI", "pull_request", build == Checks.State.PENDING),
                Instant.EPOCH,
                superseded.size(),
                false);
    }

    Optional<CommitId> commitOf(UUID change) {
        return branch.stream()
                .filter(commit -> change.equals(commit.change()))
                .map(Commit::oid)
                .findFirst();
    }

    boolean containsFix(UUID change) {
        return commitOf(change).isPresent() && !reverted.contains(change);
    }

    void startReview(boolean listed) {
        pending.add(new PendingReview(head(), base, listed));
    }

    SimulatedBot bot(ReviewBot profile) {
        return bots.stream()
                .filter(bot -> bot.profile.equals(profile))
                .findFirst()
                .orElseThrow();
    }

    boolean isCopilotListed() {
        return pending.stream().anyMatch(PendingReview::listed);
    }

    boolean couldMerge() {
        return autoMerge || opinions.stream().anyMatch(Snapshot.ReviewerVerdict::approves);
    }

    List<SubmittedReview> rounds() {
        return reviews.stream()
                .filter(each -> !(each.review().report() instanceof ReviewReport.Failure))
                .toList();
    }

    SimulatedThread openThread() {
        var thread = new SimulatedThread("thread " + (threads.size() + 1), this);
        threads.put(thread.id, thread);
        return thread;
    }

    private Head currentHead() {
        return new Head(
                head(),
                build == Checks.State.NONE || build == Checks.State.UNKNOWN
                        ? List.of()
                        : CheckRun.newest(Stream.concat(Stream.of(currentRun()), superseded.stream())
                                .toList()));
    }

    Snapshot.StatusComment statusComment() {
        return new Snapshot.StatusComment(new NodeId("status"), "status", statusDigest, Map.copyOf(statusAnswers));
    }

    boolean hidesChecks() {
        return checksRefused || build == Checks.State.UNKNOWN;
    }

    /** Ends all read lag, so that reads show everything that has been written. */
    void catchUp() {
        Stream.of(laggingHead, laggingRequest, laggingRequestComments, laggingStatus)
                .forEach(LaggingValue::catchUp);
        for (SimulatedThread thread : threads.values()) {
            thread.laggingComments.catchUp();
            thread.laggingResolved.catchUp();
        }
    }

    PullRequest pullRequest() {
        return new PullRequest(
                new NodeId("id"),
                InMemoryLoopStore.REF,
                new NodeId("repository"),
                "url",
                "Title",
                "author",
                "",
                state,
                draft,
                false,
                List.of(),
                base,
                new PullRequest.Head(
                        "harbour/ferry",
                        "feature",
                        laggingHead.stale().map(Head::oid).orElseGet(this::head),
                        lockedFork,
                        !lockedFork,
                        false),
                new PullRequest.Merging(mergeable, autoMerge, false));
    }

    /**
     * Simulates GitHub denying one field of a query. The real client decides whether the partial response is usable, in
     * which case the field is empty.
     */
    private void refuse(String field, SimulatedFault fault) {
        faultsMet.add(fault);
        if (!PartialResponseFixtures.isUsableWithout(field)) {
            InvariantChecker.failIf(
                    fault == SimulatedFault.TEAM_REFUSED, "a hand-off over a team that the token may not see");
            throw PartialResponseFixtures.refusal();
        }
    }

    Snapshot snapshot(boolean threadsRefused) {
        Map<NodeId, ReviewThread> shown = new LinkedHashMap<>();
        if (threadsRefused) {
            refuse("reviewThreads", SimulatedFault.THREADS_REFUSED);
        } else {
            threads.forEach((id, thread) -> shown.put(new NodeId(id), thread.asRead()));
        }
        if (teamRequested) {
            refuse("requestedReviewer", SimulatedFault.TEAM_REFUSED);
        }
        if (checksRefused
                && build != Checks.State.NONE
                && branch.get(branch.size() - 1).change() != null) {
            faultsMet.add(SimulatedFault.CHECKS_REFUSED_AFTER_OUR_PUSH);
        }
        if (!superseded.isEmpty()) {
            faultsMet.add(SimulatedFault.SUPERSEDED_CHECK);
        }
        List<CheckRun> runs = hidesChecks()
                ? List.of()
                : laggingHead.stale().orElseGet(this::currentHead).runs();
        return new Snapshot(
                pullRequest(),
                null,
                Reviewers.DEFAULT,
                isCopilotListed() && laggingRequest.stale().orElse(true)
                        ? Set.of(Reviewers.DEFAULT.botLogin())
                        : Set.of(),
                reviews.stream().map(SubmittedReview::review).toList(),
                shown,
                laggingStatus.stale().orElseGet(this::statusComment),
                false,
                opinions,
                commands,
                Set.of(),
                hidesChecks() ? Checks.UNKNOWN : Checks.of(runs),
                runs,
                hidesChecks() ? null : commitStatuses.get(pullRequest().headOid()),
                Checks.of(SampleData.checkRuns("build PASSED")),
                new PullRequestTimeline(lastForcePush, lastBaseChange),
                new BotPosts(
                        bots.stream().flatMap(bot -> bot.reviews.stream()).toList(),
                        bots.stream().flatMap(SimulatedBot::comments).toList(),
                        laggingRequestComments.stale().orElseGet(() -> List.copyOf(requestComments))),
                ListedReviewers.COPILOT_ALONE);
    }
}
