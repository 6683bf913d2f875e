package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.UnlistedBot;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.repository.RepositorySettings.HumanThreads;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a thread belongs to ReviewLoop or to a person. This overrides the judge, after every comment. */
final class ThreadOwnershipRules {
    private static final int MAX_QUOTE_LENGTH = 300;

    private ThreadOwnershipRules() {}

    /** {@code known} is the stored finding, if there is one. */
    static Finding.ThreadState threadState(
            RuleInput input, ReviewThread thread, @Nullable Finding known, Finding.@Nullable Answer answer) {
        ReviewComment latest = Lists.last(thread.byOthers()).orElse(null);
        if (latest == null) {
            return new Finding.ThreadState(!thread.resolved(), claimWithoutComment(input, thread, known, answer), null);
        }
        Finding.Quote quote = thread.latestByOthers().orElseThrow();
        boolean ownedByLoop = (isTriagedHumanThread(input, thread) || (known != null && known.isManuallyDecided()))
                && (known == null || !commentedSinceDecision(known, quote));
        return new Finding.ThreadState(!thread.resolved(), ownedByLoop ? null : claim(thread, latest), quote);
    }

    private static boolean commentedSinceDecision(Finding known, Finding.Quote latest) {
        return known.decision() != null
                && (known.isDecidedByRule(BuiltInRule.HUMAN_THREAD)
                        || known.isDecidedByRule(BuiltInRule.BOT_THREAD)
                        || !latest.equals(known.threadState().latest()));
    }

    /** With {@code human-threads: triage}, the loop works on writers' threads until somebody answers our reply. */
    private static boolean isTriagedHumanThread(RuleInput input, ReviewThread thread) {
        boolean answeredUs = thread.comments().stream()
                .dropWhile(comment -> comment.authorKind() != ReviewComment.AuthorKind.REVIEWLOOP)
                .anyMatch(thread.byOthers()::contains);
        return input.settings().humanThreads() == HumanThreads.TRIAGE
                && !answeredUs
                && thread.byOthers().stream().allMatch(ReviewComment::byWriter);
    }

    private static Decision claim(ReviewThread thread, ReviewComment latest) {
        return latest.authorKind() == ReviewComment.AuthorKind.BOT
                ? BuiltInRule.BOT_THREAD.escalate(
                        "The bot %s opened this thread. It is not among the `reviewers`, so the thread is for a person to settle."
                                .formatted(new UnlistedBot(latest.author()).name()))
                : BuiltInRule.HUMAN_THREAD.escalate(describeOwner(thread, latest));
    }

    private static String describeOwner(ReviewThread thread, ReviewComment latest) {
        String quote = TextFormat.truncate(TextFormat.oneLine(latest.body()), MAX_QUOTE_LENGTH);
        return thread.firstComment().equals(latest)
                ? "%s opened this thread, so it is for a person to settle: \"%s\"".formatted(latest.author(), quote)
                : "%s has spoken in this thread, so it is for a person to settle. Their latest: \"%s\""
                        .formatted(latest.author(), quote);
    }

    /** A read from before our resolve looks the same. {@link ReadLagRules} excludes that on an open pull request. */
    static boolean wasReopened(RuleInput input, ReviewThread thread, Finding finding) {
        Instant resolved = finding.answer() == null ? null : finding.answer().resolvedAt();
        return resolved != null
                && !thread.resolved()
                && thread.byOthers().isEmpty()
                && input.pullRequest().isOpen();
    }

    static String noteOnReopening(Finding finding) {
        Decision earlier = requireNonNull(finding.decision());
        return "A person reopened this thread without a word, so they may not accept our answer. That was %s: %s%s"
                .formatted(
                        earlier.action(),
                        TextFormat.asSentence(earlier.rationale()),
                        finding.fix() == null
                                ? ""
                                : " The fix: " + finding.fix().summary());
    }

    /** A person can also take a thread over without commenting, by deleting our reply or reopening the thread. */
    private static @Nullable Decision claimWithoutComment(
            RuleInput input, ReviewThread thread, @Nullable Finding known, Finding.@Nullable Answer answer) {
        if (answer == null || thread.resolved() || answer.resolvedAt() != null) {
            return null;
        }
        Optional<CommentMarkers.Reply> marker = (known == null ? thread.ourReply() : thread.ourReplyTo(known))
                .flatMap(reply -> CommentMarkers.reply(reply.body()));
        if (marker.isEmpty()) {
            return answer.at().isAfter(ReadLagRules.lagHorizon(input.now(), input.limits()))
                    ? null
                    : BuiltInRule.REPLY_REMOVED.escalate("ReviewLoop's reply was removed from this thread.");
        }
        boolean meantToResolve =
                marker.get().action() != Action.ESCALATE && !marker.get().partial();
        return answer.adopted() && meantToResolve && !thread.outdated()
                ? BuiltInRule.REOPENED.escalate(
                        "ReviewLoop answered this thread before and it is open, so a person may have reopened it.")
                : null;
    }

    static boolean allowsReply(RuleInput input, ReviewThread thread) {
        // A reply would only make the bot answer.
        if (thread.isAnotherBots()) {
            return false;
        }
        if (thread.byOthers().isEmpty() || isTriagedHumanThread(input, thread)) {
            return true;
        }
        // Our reply would appear under the token owner's name, right after their own comment.
        boolean ownerCommentedLast = thread.comments().stream()
                        .map(ReviewComment::authorKind)
                        .filter(kind -> kind != ReviewComment.AuthorKind.BOT)
                        .reduce((earlier, later) -> later)
                        .orElseThrow()
                == ReviewComment.AuthorKind.TOKEN_OWNER;
        return input.settings().humanThreads() != HumanThreads.SILENT && !ownerCommentedLast;
    }
}
