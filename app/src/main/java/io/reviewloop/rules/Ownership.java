package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Comment;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RepositoryRules.HumanThreads;
import io.reviewloop.model.ReviewThread;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rails on whose a thread is. They come before any judge, and hold again whenever a person speaks. */
final class Ownership {
    private static final int QUOTED = 300;

    private Ownership() {}

    /** {@code known} is the finding as the ledger holds it, if it does. A reply after {@code lagHorizon} may not show yet. */
    static Finding.Standing standing(
            ReviewThread thread,
            @Nullable Finding known,
            Finding.@Nullable Answer answer,
            HumanThreads setting,
            Instant lagHorizon) {
        Comment latest = Lists.last(thread.byOthers()).orElse(null);
        if (latest == null) {
            return new Finding.Standing(!thread.resolved(), silentClaim(thread, known, answer, lagHorizon), null);
        }
        Finding.Quote quote = thread.latestByOthers().orElseThrow();
        boolean ours =
                (isLetIn(thread, setting) || (known != null && known.past().ruled()))
                        && (known == null || !spokeSinceDecision(known, quote));
        return new Finding.Standing(
                !thread.resolved(), ours ? null : Rail.HUMAN_THREAD.escalate(whoseItIs(thread, latest)), quote);
    }

    private static boolean spokeSinceDecision(Finding known, Finding.Quote latest) {
        return known.decision() != null
                && (known.isBy(Rail.HUMAN_THREAD)
                        || !latest.equals(known.standing().latest()));
    }

    /** With {@code human-threads: triage}, writers' threads are worked until somebody answers our reply. */
    private static boolean isLetIn(ReviewThread thread, HumanThreads setting) {
        boolean answeredUs = thread.comments().stream()
                .dropWhile(comment -> comment.speaker() != Comment.Speaker.REVIEWLOOP)
                .anyMatch(thread.byOthers()::contains);
        return setting == HumanThreads.TRIAGE
                && !answeredUs
                && thread.byOthers().stream().allMatch(Comment::byWriter);
    }

    private static String whoseItIs(ReviewThread thread, Comment latest) {
        String quote = Prose.clip(Prose.oneLine(latest.body()), QUOTED);
        return thread.opening().equals(latest)
                ? "%s opened this thread, so it is for a person to settle: \"%s\"".formatted(latest.author(), quote)
                : "%s has spoken in this thread, so it is for a person to settle. Their latest: \"%s\""
                        .formatted(latest.author(), quote);
    }

    /** A read that lags behind our own resolve looks the same. {@link ReadLag} rules that out while the pull request is open. */
    static boolean wasReopened(Situation at, ReviewThread thread, Finding finding) {
        Instant resolved = finding.answer() == null ? null : finding.answer().resolvedAt();
        return resolved != null
                && !thread.resolved()
                && thread.byOthers().isEmpty()
                && at.pullRequest().isOpen();
    }

    static String noteOnReopening(Finding finding) {
        Decision earlier = requireNonNull(finding.decision());
        return "A person reopened this thread without a word, so they may not accept our answer. That was %s: %s%s"
                .formatted(
                        earlier.action(),
                        Prose.sentence(earlier.rationale()),
                        finding.fix() == null
                                ? ""
                                : " The fix: " + finding.fix().summary());
    }

    /** A person can also take a thread back without a word. */
    private static @Nullable Decision silentClaim(
            ReviewThread thread, @Nullable Finding known, Finding.@Nullable Answer answer, Instant lagHorizon) {
        if (answer == null || thread.resolved() || answer.resolvedAt() != null) {
            return null;
        }
        Optional<Markers.Reply> marker = (known == null ? thread.ourReply() : thread.ourReplyTo(known))
                .flatMap(reply -> Markers.reply(reply.body()));
        if (marker.isEmpty()) {
            return answer.at().isAfter(lagHorizon)
                    ? null
                    : Rail.REPLY_REMOVED.escalate("ReviewLoop's reply was removed from this thread.");
        }
        boolean meantToResolve =
                marker.get().action() != Action.ESCALATE && !marker.get().partial();
        return answer.adopted() && meantToResolve && !thread.outdated()
                ? Rail.REOPENED.escalate(
                        "ReviewLoop answered this thread before and it is open, so a person may have reopened it.")
                : null;
    }

    static boolean welcomesReply(ReviewThread thread, HumanThreads setting) {
        if (thread.byOthers().isEmpty() || isLetIn(thread, setting)) {
            return true;
        }
        // A reply would appear under the owner's name, right after their own words.
        boolean ownerSpokeLast = Lists.last(thread.comments()).orElseThrow().speaker() == Comment.Speaker.TOKEN_OWNER;
        return setting != HumanThreads.SILENT && !ownerSpokeLast;
    }
}
