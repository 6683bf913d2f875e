package io.reviewloop.github;

import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies the {@code reviewers} setting to a snapshot, which is read before the repository's file is known. */
record ReviewerRoleFilter(Snapshot snapshot, ReviewerRoles roles) {

    Snapshot apply(BotSignals signals) {
        boolean ignoresCopilot = roles.copilotRole() == ReviewerRole.IGNORE;
        Map<NodeId, ReviewThread> threads = new LinkedHashMap<>();
        snapshot.threads().stream()
                .filter(thread -> !isIgnored(thread.firstComment()))
                .forEach(thread -> threads.put(thread.id(), withReviewers(thread)));
        return new Snapshot(
                snapshot.pullRequest(),
                snapshot.baseTip(),
                snapshot.reviewer(),
                ignoresCopilot ? Set.of() : snapshot.requestedBots(),
                ignoresCopilot ? List.of() : snapshot.reviews(),
                Collections.unmodifiableMap(threads),
                snapshot.statusComment(),
                snapshot.ownDraftReview(),
                // An ignored bot's approval can still complete a merge.
                snapshot.reviewerVerdicts().stream()
                        .filter(verdict -> verdict.approves() || !verdict.byBot() || !isIgnored(verdict.author()))
                        .toList(),
                snapshot.commands(),
                snapshot.rejectedCommands(),
                snapshot.checks(),
                snapshot.checkRuns(),
                snapshot.commitStatus(),
                snapshot.baseChecks(),
                snapshot.timeline(),
                snapshot.botPosts(),
                listed(signals));
    }

    private boolean isIgnored(String login) {
        return roles.roleOf(login).equals(Optional.of(ReviewerRole.IGNORE));
    }

    private boolean isIgnored(ReviewComment comment) {
        return comment.authorKind() == AuthorKind.REVIEWER
                ? roles.copilotRole() == ReviewerRole.IGNORE
                : comment.authorKind() == AuthorKind.BOT && isIgnored(comment.author());
    }

    private ReviewThread withReviewers(ReviewThread thread) {
        List<ReviewComment> comments = thread.comments().stream()
                .filter(comment -> !isIgnored(comment))
                .map(comment -> roles.find(comment.author())
                        .filter(entry -> comment.authorKind() == AuthorKind.BOT)
                        .map(entry -> asReviewers(comment, entry))
                        .orElse(comment))
                .toList();
        return new ReviewThread(
                thread.id(),
                thread.resolved(),
                thread.outdated(),
                thread.path(),
                thread.line(),
                thread.anchor(),
                comments);
    }

    private static ReviewComment asReviewers(ReviewComment comment, ReviewerRoles.Entry entry) {
        return new ReviewComment(
                comment.url(),
                AuthorKind.REVIEWER,
                entry.name(),
                false,
                comment.body(),
                comment.code(),
                comment.reviewId(),
                entry.bot().flatMap(bot -> bot.severityOf(comment.body())).orElse(null));
    }

    private ListedReviewers listed(BotSignals signals) {
        Map<NodeId, List<ReviewThread>> threads = snapshot.threadsByReview();
        List<ListedReviewers.BotReview> reviews = new ArrayList<>();
        Map<String, ReviewerState> states = new HashMap<>();
        for (ReviewerRoles.Entry entry : roles.others()) {
            List<BotActivity.PostedReview> posted = new ArrayList<>();
            for (BotPosts.PostedReview review : snapshot.botPosts().reviews()) {
                int opened = threads.getOrDefault(review.id(), List.of()).size();
                Optional<ReviewBot> reader =
                        entry.bot().filter(bot -> !review.body().isBlank());
                // GitHub also makes an empty review for each reply in a thread.
                if (review.login().equalsIgnoreCase(entry.login()) && (opened > 0 || reader.isPresent())) {
                    // After a force-push, GitHub may point an earlier review at the new head.
                    CommitId commit =
                            snapshot.timeline().forcePushedSince(review.submittedAt()) ? null : review.commit();
                    posted.add(new BotActivity.PostedReview(
                            review.url(), commit, review.submittedAt(), review.body(), opened));
                    ReviewReport report =
                            reader.map(bot -> bot.read(review.body())).orElse(ReviewReport.Parsed.EMPTY);
                    reviews.add(new ListedReviewers.BotReview(
                            entry.name(),
                            new Review(review.id(), review.url(), commit, review.submittedAt(), null, report)));
                }
            }
            entry.bot()
                    .filter(bot -> entry.role().isAwaited())
                    .ifPresent(bot -> states.put(bot.name(), bot.stateOf(activity(bot.botLogin(), posted, signals))));
        }
        reviews.sort(Comparator.comparing(each -> each.review().submittedAt()));
        return new ListedReviewers(roles, List.copyOf(reviews), Map.copyOf(states));
    }

    private BotActivity activity(String login, List<BotActivity.PostedReview> reviews, BotSignals signals) {
        return new BotActivity(
                snapshot.head(),
                reviews,
                snapshot.botPosts().comments().stream()
                        .filter(comment -> comment.login().equalsIgnoreCase(login))
                        .map(BotPosts.Comment::content)
                        .toList(),
                signals.checks().getOrDefault(login, List.of()),
                signals.reactions().getOrDefault(login, List.of()));
    }
}
