package io.reviewloop.github;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.Reviewers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that GitHub says about a pull request, with all pages read. {@code reviews} are Copilot's, oldest
 * first, and {@code reviewerVerdicts} are everyone else's. {@code baseTip} is null for a deleted base branch. A pending
 * review of our account would hide our replies. {@code rejectedCommands} have had our rejection posted, and
 * {@code checks} summarizes the head's newest {@code checkRuns}. Neither holds our own {@code commitStatus}, which is not a
 * check. {@code baseChecks} are those of the base's tip, and are unknown unless they were asked for.
 */
public record Snapshot(
        PullRequest pullRequest,
        @Nullable CommitId baseTip,
        Reviewer reviewer,
        Set<String> requestedBots,
        List<Review> reviews,
        Map<NodeId, ReviewThread> threadsById,
        @Nullable StatusComment statusComment,
        boolean ownDraftReview,
        List<ReviewerVerdict> reviewerVerdicts,
        List<SlashCommand> commands,
        Set<NodeId> rejectedCommands,
        Checks checks,
        List<CheckRun> checkRuns,
        @Nullable CommitStatus commitStatus,
        Checks baseChecks,
        PullRequestTimeline timeline,
        BotPosts botPosts,
        ListedReviewers listed) {
    public record ReviewerVerdict(
            NodeId reviewId, String url, String author, boolean approves, String body, boolean byBot) {}

    /** Our status comment. {@code answers} holds the answers to findings that have no thread, by finding key. */
    public record StatusComment(
            NodeId id,
            String url,
            String digest,
            Map<String, CommentMarkers.Reply> answers,
            StatusCommentSource source) {
        public StatusComment(NodeId id, String url, String digest, Map<String, CommentMarkers.Reply> answers) {
            this(id, url, digest, answers, StatusCommentSource.UNKNOWN);
        }
    }

    public StatusCommentSource statusSource() {
        return statusComment == null ? StatusCommentSource.UNKNOWN : statusComment.source();
    }

    /** Whether GitHub shows a review in progress. The reviewer can also be working when this is false. */
    public boolean isReviewPending() {
        return reviewer.isReviewing(requestedBots, checks.namesInState(Checks.State.PENDING));
    }

    /** The checks without the reviewers' own, which can fail for reasons such as a quota. */
    public Checks codeChecks() {
        Stream<Checks.Check> items = checks.items().stream().filter(check -> !isReviewersCheck(check.name()));
        return new Checks(checks.state(), items.toList());
    }

    public List<CheckRun> codeCheckRuns() {
        return checkRuns.stream().filter(run -> !isReviewersCheck(run.name())).toList();
    }

    /** An unlisted bot's check says nothing about the code either: it is green whatever happened, or never comes. */
    private boolean isReviewersCheck(String name) {
        return reviewer.ownsCheck(name)
                || listed.roles().ownsCheck(name)
                || Reviewers.BOTS.stream().anyMatch(bot -> bot.ownsCheck(name));
    }

    /** Returns the snapshot as a loop with these reviewers sees it. Until then, only Copilot counts as a reviewer. */
    public Snapshot forReviewers(ReviewerRoles roles, BotSignals signals) {
        return roles.equals(listed.roles()) ? this : new ReviewerRoleFilter(this, roles).apply(signals);
    }

    public Snapshot withBaseChecks(Checks base) {
        return new Snapshot(
                pullRequest,
                baseTip,
                reviewer,
                requestedBots,
                reviews,
                threadsById,
                statusComment,
                ownDraftReview,
                reviewerVerdicts,
                commands,
                rejectedCommands,
                checks,
                checkRuns,
                commitStatus,
                base,
                timeline,
                botPosts,
                listed);
    }

    public CommitId head() {
        return pullRequest.headOid();
    }

    /** Counts from GitHub's history, so that a restart or a late registration cannot reset the number. */
    public int copilotRounds() {
        return (int) reviews.stream().filter(Review::isRound).count();
    }

    public Optional<Review> latestRound() {
        return reviews.stream().filter(Review::isRound).reduce((earlier, later) -> later);
    }

    public Collection<ReviewThread> threads() {
        return threadsById.values();
    }

    public Map<NodeId, List<ReviewThread>> threadsByReview() {
        return threads().stream()
                .filter(thread -> thread.firstComment().reviewId() != null)
                .collect(groupingBy(
                        thread -> requireNonNull(thread.firstComment().reviewId())));
    }

    public List<ReviewThread> threadsOf(Review review) {
        return threads().stream().filter(thread -> thread.isFrom(review)).toList();
    }

    /** Empty for a finding from a review's body, and for a thread that was deleted. */
    public Optional<ReviewThread> threadOf(Finding finding) {
        return Optional.ofNullable(threadsById.get(new NodeId(finding.remark().key())));
    }
}
