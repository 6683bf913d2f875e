package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusCommentSource;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's lease in the status comment. GitHub has no conditional write, so the run writes its claim, waits for any
 * other claim to land, and holds the lease if it then reads its own back. Every later snapshot checks that again.
 *
 * <p>The writes of the lease have no intent, because repeating one changes nothing and a second new comment is deleted.
 */
public final class RunLease {

    private static final Logger log = LoggerFactory.getLogger(RunLease.class);

    private static final Duration RENEW_AFTER = Duration.ofSeconds(90);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    /** The run stops writing this long before its lease expires, to allow for a write in flight and another's clock. */
    private static final Duration MARGIN = Duration.ofMinutes(1);

    private enum Stage {
        UNCLAIMED,
        CLAIMED,
        HELD,
        LOST,
        RELEASED
    }

    private final String holder;
    private final GitHubClient github;
    private final Duration settleTime;
    private final Clock clock;

    /** A read that still shows this is late, and not somebody else's claim. */
    private final StatusCommentSource commentAtStart;

    private volatile Stage stage = Stage.UNCLAIMED;
    private volatile Instant writtenAt = Instant.EPOCH;
    private volatile String lossReason = "";
    private volatile Snapshot snapshot;
    private volatile CarriedState saved;

    private @Nullable NodeId commentId;
    private boolean addedComment;
    private String body = "";
    private Instant settledAt = Instant.MAX;
    private Instant nextRenewalTry = Instant.MIN;

    /** {@code snapshot} must show that nobody else works on the pull request. */
    public RunLease(
            String holder,
            GitHubClient github,
            Snapshot snapshot,
            CarriedState earlier,
            Duration settleTime,
            Clock clock) {
        this.holder = holder;
        this.github = github;
        this.snapshot = snapshot;
        this.commentAtStart = snapshot.statusSource();
        this.saved = earlier;
        this.settleTime = settleTime;
        this.clock = clock;
    }

    /** Takes no lock, because it is called with the turn to write, for which a renewal may be waiting. */
    public boolean isHeld() {
        return stage == Stage.HELD && !hasExpired();
    }

    private boolean hasExpired() {
        return !clock.instant().isBefore(writtenAt.plus(LeaseRules.LEASE).minus(MARGIN));
    }

    private boolean isClaimed() {
        return stage == Stage.CLAIMED || stage == Stage.HELD;
    }

    /** Returns why the run must end, if it has lost or outlived its lease. */
    public synchronized Optional<String> findLoss() {
        if (isClaimed() && hasExpired()) {
            lose("This run could not renew its lease in time, so another may have taken over. Run it again.");
        }
        return stage == Stage.LOST ? Optional.of(lossReason) : Optional.empty();
    }

    /** Whether the run will never write again. */
    public boolean isOver() {
        return findLoss().isPresent() || stage == Stage.RELEASED;
    }

    public CarriedState saved() {
        return saved;
    }

    public Snapshot lastSnapshot() {
        return snapshot;
    }

    public synchronized void observe(Snapshot latest) {
        snapshot = latest;
        if (isOver()) {
            return;
        }
        StatusCommentSource comment = latest.statusSource();
        if (latest.statusComment() != null && comment.trailer().isLeasedTo(holder)) {
            commentId = latest.statusComment().id();
            if (stage == Stage.CLAIMED && !clock.instant().isBefore(settledAt)) {
                stage = Stage.HELD;
            }
        } else if (stage == Stage.HELD && comment.editedBy() != null) {
            // Others do not trust the comment now, so write it again at once.
            nextRenewalTry = Instant.MIN;
        } else if (!comment.isSameVersionAs(commentAtStart)) {
            lose(
                    latest.statusComment() == null || comment.editedBy() != null
                            ? "Somebody has deleted or edited the status comment, which held this run's lease. Run it again."
                            : "Another run or a service has taken over this pull request.");
        }
        comment.duplicates().forEach((id, owner) -> {
            if (owner.equals(holder)) {
                delete(id);
            }
        });
    }

    private void lose(String reason) {
        lossReason = reason;
        stage = Stage.LOST;
    }

    private void delete(NodeId duplicate) {
        try {
            var unused = github.write(snapshot.pullRequest().ref(), mutations -> mutations.deleteComment(duplicate));
        } catch (GitHubException e) {
            log.warn("A second status comment could not be deleted, and is ignored. {}", e.getMessage());
        }
    }

    /**
     * Returns a wait until the lease is held.
     *
     * @param newBody the text of the status comment, if there is none yet
     */
    public synchronized Optional<Step.Wait> acquire(Supplier<String> newBody) {
        if (stage == Stage.UNCLAIMED) {
            // The shorter the time between this read and the write, the surer the read back.
            read();
        }
        if (stage == Stage.UNCLAIMED) {
            Snapshot.StatusComment existing = snapshot.statusComment();
            commentId = existing == null ? null : existing.id();
            addedComment |= existing == null;
            body = existing == null ? newBody.get() : existing.source().body();
            Optional<Step.Wait> noTurn = write(saved.takenOver(), true);
            if (noTurn.isPresent()) {
                return noTurn;
            }
            stage = Stage.CLAIMED;
            settledAt = clock.instant().plus(settleTime);
        }
        return isHeld() ? Optional.empty() : Optional.of(notHeld());
    }

    public Step.Wait notHeld() {
        return stage == Stage.LOST || stage == Stage.RELEASED
                ? new Step.Wait(new Cause.LeaseLost(), clock.instant().plus(LeaseRules.LEASE))
                : new Step.Wait(new Cause.TakingLease(), clock.instant().plus(settleTime));
    }

    /** Writes the state, and keeps the comment's text. Returns a wait if it is not written. */
    public synchronized Optional<Step.Wait> save(CarriedState state) {
        return isHeld() ? write(state, true) : Optional.of(notHeld());
    }

    /** Like {@link #save}, for a caller whose snapshot may be minutes old. */
    public synchronized Optional<Step.Wait> checkAndSave(CarriedState state) {
        read();
        return save(state);
    }

    /** Has {@code publisher} write a new text with the state and the lease, while no renewal can write the old text. */
    public synchronized Optional<Step.Wait> publish(
            String newBody, CarriedState state, Function<String, Optional<Step.Wait>> publisher) {
        if (!isHeld()) {
            return Optional.of(notHeld());
        }
        Instant sentAt = clock.instant();
        String oldBody = body;
        // If the response is lost, the text may be there, and a renewal must not take its answers away again.
        body = newBody;
        Optional<Step.Wait> wait = publisher.apply(trailer(state, sentAt).applyTo(newBody));
        if (wait.isPresent()) {
            body = oldBody;
        } else {
            saved = state;
            writtenAt = sentAt;
        }
        return wait;
    }

    /** Call this often. A failure is tried again, until the lease runs out. */
    public synchronized void renewIfDue() {
        Instant now = clock.instant();
        boolean due = now.isAfter(writtenAt.plus(RENEW_AFTER))
                || snapshot.statusSource().editedBy() != null;
        if (!due || !isHeld() || now.isBefore(nextRenewalTry)) {
            return;
        }
        try {
            var unused = checkAndSave(saved);
            nextRenewalTry = now.plus(snapshot.statusSource().editedBy() == null ? RETRY_AFTER : RENEW_AFTER);
        } catch (GitHubException e) {
            nextRenewalTry = now.plus(RETRY_AFTER);
            log.warn("The lease could not be renewed. {}", e.getMessage());
        }
    }

    /**
     * Writes the last text and state without the lease. Returns false if the lease is left to expire instead.
     *
     * @param lastBody null to keep the text
     */
    public synchronized boolean release(@Nullable String lastBody, CarriedState state) {
        try {
            if (isClaimed()) {
                read();
            }
            if (isOver() || !isClaimed()) {
                return true;
            }
            // A claim that is not read back yet may have lost, and an edit would then remove the winner's lease.
            if (stage == Stage.CLAIMED && !snapshot.statusSource().trailer().isLeasedTo(holder)) {
                return false;
            }
            body = requireNonNullElse(lastBody, body);
            return write(state, false).isEmpty();
        } catch (GitHubException e) {
            log.warn("The lease could not be released. {}", e.getMessage());
            return false;
        } finally {
            stage = stage == Stage.LOST ? Stage.LOST : Stage.RELEASED;
        }
    }

    private void read() {
        observe(github.snapshot(snapshot.pullRequest().id()));
    }

    private StatusTrailer trailer(CarriedState state, @Nullable Instant leasedAt) {
        return new StatusTrailer(
                CarriedStateCodec.encode(state),
                leasedAt == null
                        ? null
                        : new StatusTrailer.Lease(holder, leasedAt.plus(LeaseRules.LEASE), addedComment));
    }

    private Optional<Step.Wait> write(CarriedState state, boolean withLease) {
        Instant sentAt = clock.instant();
        String text = trailer(state, withLease ? sentAt : null).applyTo(body);
        PullRequest pullRequest = snapshot.pullRequest();
        try {
            return github.write(pullRequest.ref(), mutations -> {
                        NodeId known = commentId;
                        commentId = (known == null
                                        ? mutations.addComment(pullRequest.id(), text)
                                        : mutations.editComment(known, text))
                                .id();
                        saved = state;
                        writtenAt = sentAt;
                    })
                    .map(turn -> new Step.Wait(new Cause.WriteLimit(turn.message()), turn.at()));
        } catch (GitHubException e) {
            if (e.kind() != GitHubException.Kind.NOT_FOUND) {
                throw e;
            }
            lose("The status comment, which holds the lease, was deleted or belongs to another account. Run it again.");
            return Optional.of(notHeld());
        }
    }
}
