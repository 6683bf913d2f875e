package io.reviewloop.model;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything that GitHub says about a pull request, every page of it.
 *
 * @param baseTip null if the base branch is gone
 * @param reviews Copilot's only, oldest first
 * @param ownDraftReview whether our account has a pending review, which would swallow any reply
 * @param opinions the standing approval or request for changes of each reviewer but Copilot
 * @param refusedCommands the ids of those whose refusal we have posted
 * @param checks the head's
 * @param checkRuns the newest runs, which {@code checks} sums up
 */
public record Snapshot(
        PullRequest pullRequest,
        @Nullable CommitId baseTip,
        boolean copilotRequested,
        List<Review> reviews,
        Map<NodeId, ReviewThread> threadsById,
        @Nullable StatusComment statusComment,
        boolean ownDraftReview,
        List<Opinion> opinions,
        List<Command> commands,
        Set<NodeId> refusedCommands,
        Checks checks,
        List<CheckRun> checkRuns,
        Timeline timeline) {
    public record Opinion(NodeId reviewId, String url, String author, boolean approves, String body, boolean byBot) {
        /** A person's. */
        public Opinion(NodeId reviewId, String url, String author, boolean approves, String body) {
            this(reviewId, url, author, approves, body, false);
        }

        public Opinion asBots() {
            return new Opinion(reviewId, url, author, approves, body, true);
        }
    }

    /** {@code answers} are those to body-only findings, by their keys. */
    public record StatusComment(NodeId id, String url, String digest, Map<String, Markers.Reply> answers) {}

    public CommitId head() {
        return pullRequest.headOid();
    }

    /** The round is counted from GitHub's history, so no restart or late registration can reset it. */
    public int round() {
        return (int) reviews.stream().filter(Review::isRound).count();
    }

    public Optional<Review> latestRound() {
        return reviews.stream().filter(Review::isRound).reduce((earlier, later) -> later);
    }

    public Collection<ReviewThread> threads() {
        return threadsById.values();
    }

    /** By the id of the review that opened them. */
    public Map<NodeId, List<ReviewThread>> threadsByReview() {
        return threads().stream()
                .filter(thread -> thread.opening().reviewId() != null)
                .collect(Collectors.groupingBy(
                        thread -> requireNonNull(thread.opening().reviewId())));
    }

    public List<ReviewThread> threadsOf(Review review) {
        return threads().stream().filter(thread -> thread.isFrom(review)).toList();
    }

    /** Empty for a finding from a review's body, and for a thread that was deleted. */
    public Optional<ReviewThread> threadOf(Finding finding) {
        return Optional.ofNullable(threadsById.get(new NodeId(finding.remark().key())));
    }
}
