package io.reviewloop.rules.simulation;

import io.reviewloop.github.PartialAnswers;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Command;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Timeline;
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

/** A pull request on GitHub. It knows more than a snapshot tells, such as what each review was really of. */
final class World {
    /** {@code change} is null for a person's commit. */
    record Commit(CommitId oid, UUID change) {}

    /** A head, with the newest runs of its checks. */
    record Head(CommitId oid, List<CheckRun> runs) {}

    /** A review that Copilot is working on. */
    record Pending(CommitId head, String base, boolean listed) {}

    /** A {@code clean} review raises nothing new. A {@code doubtful} one has a part that cannot be read. */
    record Delivered(Review review, Pending of, boolean clean, boolean doubtful) {
        Delivered pointedAt(CommitId commit) {
            return new Delivered(
                    new Review(
                            review.id(), review.url(), commit, review.submittedAt(), review.effort(), review.report()),
                    of,
                    clean,
                    doubtful);
        }
    }

    final List<Commit> branch = new ArrayList<>();
    final Set<UUID> reverted = new HashSet<>();
    final Deque<Pending> pending = new ArrayDeque<>();
    final List<Delivered> reviews = new ArrayList<>();
    final Map<String, Talk> threads = new LinkedHashMap<>();
    final Map<String, Markers.Reply> statusAnswers = new HashMap<>();
    final List<Snapshot.Opinion> opinions = new ArrayList<>();
    final List<Command> commands = new ArrayList<>();

    final Set<Trouble> met = EnumSet.noneOf(Trouble.class);
    final Lagging<Head> laggingHead = new Lagging<>(this);
    final Lagging<Boolean> laggingRequest = new Lagging<>(this);
    final Lagging<Snapshot.StatusComment> laggingStatus = new Lagging<>(this);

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

    World() {
        push(null);
    }

    /** Hexadecimal, as it serves for commits too. */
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
            laggingHead.keep(currentHead(), Trouble.PUSH_NOT_SHOWN);
        }
        branch.add(new Commit(new CommitId(newId()), change));
        superseded.clear();
        if (build != Checks.State.NONE && build != Checks.State.UNKNOWN) {
            build = Checks.State.PENDING;
        }
        if (reviewsOnPush && !isCopilotListed()) {
            startReview(true);
        }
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

    boolean holds(UUID change) {
        return commitOf(change).isPresent() && !reverted.contains(change);
    }

    void startReview(boolean listed) {
        pending.add(new Pending(head(), base, listed));
    }

    boolean isCopilotListed() {
        return pending.stream().anyMatch(Pending::listed);
    }

    boolean couldMerge() {
        return autoMerge || opinions.stream().anyMatch(Snapshot.Opinion::approves);
    }

    List<Delivered> rounds() {
        return reviews.stream()
                .filter(each -> !(each.review().report() instanceof Report.Failure))
                .toList();
    }

    Talk openThread() {
        var thread = new Talk("thread " + (threads.size() + 1), this);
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

    /** Reads show all that has been written so far. */
    void catchUp() {
        Stream.of(laggingHead, laggingRequest, laggingStatus).forEach(Lagging::catchUp);
        for (Talk thread : threads.values()) {
            thread.laggingComments.catchUp();
            thread.laggingResolved.catchUp();
        }
    }

    PullRequest pullRequest() {
        return new PullRequest(
                new NodeId("id"),
                Books.REF,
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

    /** The client decides whether an answer with a refused field is used. If it is, that field is empty. */
    private void refuse(String field, Trouble trouble) {
        met.add(trouble);
        if (!PartialAnswers.isUsableWithout(field)) {
            Witness.never(trouble == Trouble.TEAM_REFUSED, "a hand-off over a team that the token may not see");
            throw PartialAnswers.refusal();
        }
    }

    Snapshot snapshot(boolean threadsRefused) {
        Map<NodeId, ReviewThread> shown = new LinkedHashMap<>();
        if (threadsRefused) {
            refuse("reviewThreads", Trouble.THREADS_REFUSED);
        } else {
            threads.forEach((id, thread) -> shown.put(new NodeId(id), thread.shown()));
        }
        if (teamRequested) {
            refuse("requestedReviewer", Trouble.TEAM_REFUSED);
        }
        if (checksRefused
                && build != Checks.State.NONE
                && branch.get(branch.size() - 1).change() != null) {
            met.add(Trouble.CHECKS_REFUSED_AFTER_OUR_PUSH);
        }
        if (!superseded.isEmpty()) {
            met.add(Trouble.SUPERSEDED_CHECK);
        }
        List<CheckRun> runs = hidesChecks()
                ? List.of()
                : laggingHead.stale().orElseGet(this::currentHead).runs();
        return new Snapshot(
                pullRequest(),
                null,
                isCopilotListed() && laggingRequest.stale().orElse(true),
                reviews.stream().map(Delivered::review).toList(),
                shown,
                laggingStatus.stale().orElseGet(this::statusComment),
                false,
                opinions,
                commands,
                Set.of(),
                hidesChecks() ? Checks.UNKNOWN : Checks.of(runs),
                runs,
                new Timeline(lastForcePush, lastBaseChange));
    }
}
