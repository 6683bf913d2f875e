package io.reviewloop.loop.rules;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tells a snapshot that lags behind our own writes from one in which a person has undone them. Until a snapshot has
 * shown a write, its absence is lag, for up to {@link LoopPolicy.Limits#readLag}. Afterwards its absence is somebody's doing.
 * A resolve is checked for that whole time, because a stale read can follow a fresh one and would cause a second reply.
 */
public final class ReadLagRules {
    /**
     * {@code seen} holds the writes that need no further checking. If there is a {@code pause}, the snapshot lags, and
     * nothing may be stored or decided from it.
     */
    public record Result(List<UnseenWrite> seen, Optional<Step.Wait> pause) {}

    private ReadLagRules() {}

    /** A snapshot taken at {@code taken} may lack the writes made after the returned time. */
    public static Instant lagHorizon(Instant taken, LoopPolicy.Limits limits) {
        return taken.minus(limits.readLag());
    }

    /** {@code writes} holds the writes after the {@link #lagHorizon}, oldest first. */
    public static Result check(
            List<UnseenWrite> writes, Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        var input = new RuleInput(snapshot, stored, policy, now);
        List<UnseenWrite> seen = writes.stream()
                .filter(write -> needsNoFurtherCheck(input, write) || isOverwritten(write, writes))
                .toList();
        return new Result(
                seen,
                writes.stream()
                        .filter(write -> input.pullRequest().isOpen()
                                && !seen.contains(write)
                                && !isShown(input, write)
                                && mustWaitFor(input, write))
                        .findFirst()
                        .map(write -> new Step.Wait(
                                write.confirmed() ? new Cause.WriteNotShown() : new Cause.WriteUnconfirmed(),
                                input.nextReadBack(write.at()))));
    }

    /** Whether the status comment has this text. Our latest edit counts even if the snapshot does not show it. */
    public static boolean statusCommentHas(String digest, Snapshot snapshot, List<UnseenWrite> writes) {
        // The comment may have been deleted, and only another edit can find that out.
        if (snapshot.statusComment() == null) {
            return false;
        }
        return Lists.last(writes.stream()
                        .filter(write -> write.kind() == WriteIntent.Kind.STATUS)
                        .toList())
                .map(edit -> edit.confirmed() && edit.subject().equals(digest))
                .orElseGet(() -> showsStatus(snapshot, digest));
    }

    private static boolean showsStatus(Snapshot snapshot, String digest) {
        return snapshot.statusComment() != null
                && snapshot.statusComment().digest().equals(digest);
    }

    private static boolean isOverwritten(UnseenWrite write, List<UnseenWrite> writes) {
        Stream<UnseenWrite> later = writes.stream().filter(other -> other.id() > write.id());
        return switch (write.kind()) {
            case STATUS, COMMIT_STATUS -> later.anyMatch(other -> other.kind() == write.kind());
            case RESOLVE ->
                later.anyMatch(other -> other.kind() == WriteIntent.Kind.REOPEN
                        && other.subject().equals(write.subject()));
            default -> false;
        };
    }

    private static boolean needsNoFurtherCheck(RuleInput input, UnseenWrite write) {
        return write.kind() == WriteIntent.Kind.RESOLVE
                ? hasCommentAfterResolve(input, new NodeId(write.subject()))
                : isShown(input, write);
    }

    /** We resolve no thread that a person has commented in, so a read with such a comment is not an old one. */
    private static boolean hasCommentAfterResolve(RuleInput input, NodeId threadId) {
        ReviewThread thread = input.snapshot().threadsById().get(threadId);
        return thread != null
                && !thread.byOthers().isEmpty()
                && input.stored()
                        .findingFor(threadId.value())
                        .filter(finding -> !finding.isOpen())
                        .isPresent();
    }

    private static boolean isShown(RuleInput input, UnseenWrite write) {
        Snapshot snapshot = input.snapshot();
        ReviewThread thread = snapshot.threadsById().get(new NodeId(write.subject()));
        Supplier<Optional<Finding>> finding = () -> input.stored().findingFor(write.subject());
        return switch (write.kind()) {
            case RESOLVE -> thread == null || thread.resolved();
            case REOPEN -> thread == null || !thread.resolved();
            case REPLY ->
                thread == null
                        || snapshot.ownDraftReview()
                        || finding.get().flatMap(thread::ourReplyTo).isPresent();
            case REWORD ->
                finding.get()
                        .map(Finding::fix)
                        .map(Finding.Fix::rewording)
                        .map(rewording -> showsRewording(input.pullRequest().body(), rewording))
                        .orElse(true);
            case STATUS -> showsStatus(snapshot, write.subject());
            // A snapshot has only the head's status.
            case COMMIT_STATUS ->
                !write.subject().startsWith(snapshot.head().value())
                        || (snapshot.commitStatus() != null
                                && snapshot.commitStatus().subject().equals(write.subject()));
            case REFUSE -> snapshot.rejectedCommands().contains(new NodeId(write.subject()));
            case REQUEST -> showsRequest(input, write.subject());
            // FixRules and CheckRerunRules do the waiting for a push and a re-run, and a reaction is never read back.
            case PUSH, RERUN, REACT -> true;
        };
    }

    /** The subject of a request to Copilot is only the head. */
    public static String subjectOfRequest(ReviewBot bot, CommitId head) {
        return bot.key() + " " + head;
    }

    private static boolean showsRequest(RuleInput input, String subject) {
        return input.roles().awaitedBots().stream()
                .filter(bot -> subject.startsWith(bot.key() + " "))
                .findFirst()
                .map(bot -> BotRules.unconfirmedRequest(input, bot).isEmpty()
                        || BotRules.showsUnconfirmedRequest(input, bot))
                .orElseGet(() -> input.snapshot().isReviewPending()
                        || input.hasNewReview()
                        || input.unansweredRequests().stream()
                                .noneMatch(request -> request.outcome() == ReviewRequest.Outcome.UNKNOWN));
    }

    private static boolean showsRewording(String description, DescriptionEdit rewording) {
        return rewording.applyTo(description).map(description::equals).orElse(true);
    }

    private static boolean mustWaitFor(RuleInput input, UnseenWrite write) {
        return switch (write.kind()) {
            // The old state would look like a person's action, and a second write could undo what a person did.
            case RESOLVE, REOPEN, REWORD -> true;
            // A confirmed write is recorded in the database. An unconfirmed one would be sent twice.
            case REPLY, REQUEST, REFUSE, COMMIT_STATUS -> !write.confirmed();
            case STATUS -> !write.confirmed() && input.snapshot().statusComment() == null;
            case PUSH, RERUN, REACT -> false;
        };
    }

    /**
     * Returns a wait if the branch is not at the head that the API shows. The API can lag behind git, and a proof for an
     * outdated head would be false, and a review request wasted. A lag that lasts too long blocks the loop.
     */
    public static Optional<Step.Wait> checkHead(
            CommitId tip, CommitId shown, Loop loop, LoopPolicy.Limits limits, Instant now) {
        if (tip.equals(shown)) {
            return Optional.empty();
        }
        var lagging = new Cause.HeadNotShown(tip, shown);
        var stuck = new Cause.HeadStillNotShown(tip, shown);
        Cause last = loop.status().cause();
        return Optional.of(
                last.equals(stuck)
                                || (last.equals(lagging)
                                        && now.isAfter(loop.updatedAt().plus(limits.readLag())))
                        ? new Step.Wait(stuck, now.plus(limits.readLag()))
                        : new Step.Wait(lagging, now.plus(limits.backoff().after(2))));
    }
}
