package io.reviewloop.loop.rules;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which of people's actions become precedents. */
public final class PrecedentRules {
    /** Something that a person did in a finding's thread. */
    public sealed interface ThreadAction {
        Finding finding();
    }

    /** A thread that we declined is open again. {@code comment} is a writer's, and null if none has commented. */
    public record Reopened(Finding finding, @Nullable ReviewComment comment) implements ThreadAction {}

    /** A writer has commented on a fix that was undone. */
    public record Explained(Finding finding, ReviewComment comment) implements ThreadAction {}

    /** A writer has turned the finding down in a reply, and its thread is resolved. */
    public record Declined(Finding finding, ReviewComment comment) implements ThreadAction {}

    /** A thread that a writer declined is open again. */
    public record DeclineWithdrawn(Finding finding) implements ThreadAction {}

    private PrecedentRules() {}

    /** A dry run's decisions are not carried out, and confidential text must not reach other pull requests. */
    public static boolean setsPrecedents(Loop loop, Snapshot snapshot, PrivacyPolicy privacy) {
        return setsPrecedents(loop)
                && privacy.findViolation(snapshot.pullRequest(), loop.options()).isEmpty();
    }

    /** For callers that have not read the pull request's labels. */
    public static boolean setsPrecedents(Loop loop) {
        return loop.options().mode() != Mode.DRY_RUN && !loop.options().allowConfidential();
    }

    /** Doubts, advice and failed checks are about one review or one commit, so they say nothing about later ones. */
    public static boolean canBePrecedent(Finding finding) {
        return !finding.isAboutWholeReview() && !finding.isFailedCheck();
    }

    /** Whether we decline the finding, or did until a person reopened its thread. */
    public static boolean wasDeclined(Finding finding, Snapshot snapshot) {
        return isDeclined(finding)
                || snapshot.threadOf(finding)
                        .filter(thread -> actionIn(thread, finding).orElse(null) instanceof Reopened)
                        .isPresent();
    }

    private static boolean isDeclined(Finding finding) {
        return finding.decision() != null
                && finding.decision().action() == Action.DECLINE
                && finding.declineAwaitingSecondOpinion().isEmpty();
    }

    /** Looks only at the threads that have changed. {@code stored} is the loop before the observations are applied. */
    public static List<ThreadAction> threadActions(StoredLoop stored, Snapshot snapshot, List<LoopEvent> observations) {
        // On a closed pull request, a read from before our resolve cannot be told from a reopening.
        if (!snapshot.pullRequest().isOpen()) {
            return List.of();
        }
        return observations.stream()
                .filter(event -> event instanceof FindingEvent.ThreadStateChanged
                        || event instanceof FindingEvent.ReopenedByPerson)
                .map(event -> ((FindingEvent) event).findingId())
                .distinct()
                .map(stored::finding)
                .flatMap(finding -> snapshot.threadOf(finding).flatMap(thread -> actionIn(thread, finding)).stream())
                .toList();
    }

    static Optional<ThreadAction> actionIn(ReviewThread thread, Finding finding) {
        int lastAnswer = lastFixOrDecline(thread);
        if (lastAnswer < 0) {
            return declineInReply(thread, finding);
        }
        Optional<ReviewComment> comment = thread.comments().stream()
                .skip(lastAnswer)
                .filter(each -> each.byWriter() && thread.byOthers().contains(each))
                .findFirst();
        if (actionOf(thread.comments().get(lastAnswer)) == Action.FIX) {
            return comment.filter(unused -> finding.isUndone()).map(found -> new Explained(finding, found));
        }
        boolean wasResolved = finding.answer() != null && finding.answer().resolvedAt() != null;
        // After a reopening without a comment, the finding is triaged again, and the comment may come later.
        boolean isReopened =
                isDeclined(finding) ? wasResolved : finding.priorState().reopened();
        return isReopened && !thread.resolved()
                ? Optional.of(new Reopened(finding, comment.orElse(null)))
                : Optional.empty();
    }

    /** An outdated thread's lines have changed, so the finding may have been fixed, whatever the reply says. */
    private static Optional<ThreadAction> declineInReply(ReviewThread thread, Finding finding) {
        if (finding.isManuallyDecided() || finding.isFixed() || finding.isUndone()) {
            return Optional.empty();
        }
        if (!thread.resolved()) {
            return finding.isOpen() ? Optional.empty() : Optional.of(new DeclineWithdrawn(finding));
        }
        return Lists.last(thread.byOthers())
                .filter(last -> !thread.outdated()
                        && last.byWriter()
                        && !last.equals(thread.firstComment())
                        && DeclineWording.declines(last.body()))
                .map(last -> new Declined(finding, last));
    }

    /** Returns the position of our last reply that fixed or declined the finding, or -1. */
    private static int lastFixOrDecline(ReviewThread thread) {
        List<@Nullable Action> actions = thread.comments().stream()
                .<@Nullable Action>map(PrecedentRules::actionOf)
                .toList();
        return Math.max(actions.lastIndexOf(Action.FIX), actions.lastIndexOf(Action.DECLINE));
    }

    private static @Nullable Action actionOf(ReviewComment comment) {
        return comment.authorKind() == ReviewComment.AuthorKind.REVIEWLOOP
                ? CommentMarkers.reply(comment.body()).orElseThrow().action()
                : null;
    }
}
