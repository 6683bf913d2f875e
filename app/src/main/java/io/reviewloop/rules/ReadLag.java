package io.reviewloop.rules;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Lists;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Policy;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Rewording;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import io.reviewloop.model.UnseenWrite;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells a snapshot that lags behind our own writes from one in which a person has undone them. Until a snapshot has
 * shown a write, its absence is lag, for up to {@link Policy.Limits#readLag}. Afterwards its absence is somebody's doing.
 * A resolve is checked for that whole time, because a stale read can follow a fresh one and would cause a second reply.
 */
public final class ReadLag {
    /**
     * What one snapshot says about our recent writes.
     *
     * @param seen the writes that need no further look
     * @param pause present if the snapshot lags, and nothing may be recorded or decided from it
     */
    public record Result(List<UnseenWrite> seen, Optional<Step.Wait> pause) {}

    private ReadLag() {}

    /** A snapshot taken at {@code taken} may lack the writes made after this time. */
    public static Instant horizon(Instant taken, Policy.Limits limits) {
        return taken.minus(limits.readLag());
    }

    /** {@code writes} are those after the {@link #horizon}, oldest first. */
    public static Result check(List<UnseenWrite> writes, Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
        var at = new Situation(snapshot, ledger, policy, now);
        List<UnseenWrite> seen = writes.stream()
                .filter(write -> needsNoFurtherCheck(at, write) || isOverwritten(write, writes))
                .toList();
        return new Result(
                seen,
                writes.stream()
                        .filter(write -> at.pullRequest().isOpen()
                                && !seen.contains(write)
                                && !isShown(at, write)
                                && mustWaitFor(at, write))
                        .findFirst()
                        .map(
                                write -> new Step.Wait(
                                        Step.Cause.READ_BACK,
                                        at.nextReadBack(write.at()),
                                        write.confirmed()
                                                ? "Waiting for GitHub to show ReviewLoop's last write."
                                                : "GitHub did not confirm the last write. Checking whether it took effect before going on.")));
    }

    /** Whether the status comment has this text, going by our latest edit where the snapshot does not show that yet. */
    public static boolean statusCommentHas(String digest, Snapshot snapshot, List<UnseenWrite> writes) {
        // It may have been deleted, which only another edit can tell.
        if (snapshot.statusComment() == null) {
            return false;
        }
        return Lists.last(writes.stream()
                        .filter(write -> write.kind() == Intent.Kind.STATUS)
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
            case STATUS -> later.anyMatch(other -> other.kind() == Intent.Kind.STATUS);
            case RESOLVE ->
                later.anyMatch(other ->
                        other.kind() == Intent.Kind.REOPEN && other.subject().equals(write.subject()));
            default -> false;
        };
    }

    private static boolean needsNoFurtherCheck(Situation at, UnseenWrite write) {
        return write.kind() == Intent.Kind.RESOLVE
                ? hasCommentAfterResolve(at, new NodeId(write.subject()))
                : isShown(at, write);
    }

    /** We resolve no thread that a person has commented in, so a read with such a comment is not an old one. */
    private static boolean hasCommentAfterResolve(Situation at, NodeId threadId) {
        ReviewThread thread = at.snapshot().threadsById().get(threadId);
        boolean wasShownResolved = at.ledger()
                .findingFor(threadId.value())
                .filter(finding -> !finding.standing().open())
                .isPresent();
        return wasShownResolved && thread != null && !thread.byOthers().isEmpty();
    }

    private static boolean isShown(Situation at, UnseenWrite write) {
        Snapshot snapshot = at.snapshot();
        ReviewThread thread = snapshot.threadsById().get(new NodeId(write.subject()));
        Optional<Finding> finding = at.ledger().findingFor(write.subject());
        return switch (write.kind()) {
            case RESOLVE -> thread == null || thread.resolved();
            case REOPEN -> thread == null || !thread.resolved();
            case REPLY ->
                thread == null
                        || snapshot.ownDraftReview()
                        || finding.flatMap(thread::ourReplyTo).isPresent();
            case REWORD ->
                finding.map(Finding::fix)
                        .map(Finding.Fix::rewording)
                        .map(rewording -> showsRewording(at.pullRequest().body(), rewording))
                        .orElse(true);
            case STATUS -> showsStatus(snapshot, write.subject());
            case REFUSE -> snapshot.refusedCommands().contains(new NodeId(write.subject()));
            case REQUEST ->
                snapshot.copilotRequested()
                        || snapshot.reviews().size() > at.ledger().reviews().size()
                        || at.ledger().unansweredRequests().stream()
                                .noneMatch(request -> request.outcome() == ReviewRequest.Outcome.UNKNOWN);
            // Work and Reruns wait for a push and a re-run, and a reaction is never read back.
            case PUSH, RERUN, REACT -> true;
        };
    }

    private static boolean showsRewording(String description, Rewording rewording) {
        return rewording.applyTo(description).map(description::equals).orElse(true);
    }

    private static boolean mustWaitFor(Situation at, UnseenWrite write) {
        return switch (write.kind()) {
            // The old state would pass for a person's doing, and a second write could undo what a person did since.
            case RESOLVE, REOPEN, REWORD -> true;
            // The ledger knows of a confirmed one. Any other would be sent twice.
            case REPLY, REQUEST, REFUSE -> !write.confirmed();
            case STATUS -> !write.confirmed() && at.snapshot().statusComment() == null;
            case PUSH, RERUN, REACT -> false;
        };
    }
}
