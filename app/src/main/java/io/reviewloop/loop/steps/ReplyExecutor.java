package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Intent;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Rewording;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Replies in review threads, resolves and reopens them, and corrects the pull request's description. */
@Component
record ReplyExecutor(GitHubWriter writes, LoopDatabase database, Clock clock) {
    /**
     * Writes are throttled, and people may act in the meantime. After this time, the next step handles the remaining
     * findings from a new snapshot.
     */
    private static final Duration MAX_SNAPSHOT_AGE = Duration.ofSeconds(15);

    private Stream<Finding> whileSnapshotIsFresh(List<Finding> findings) {
        Instant stale = clock.instant().plus(MAX_SNAPSHOT_AGE);
        return findings.stream().takeWhile(finding -> clock.instant().isBefore(stale));
    }

    void reply(StepContext context, List<Finding> findings) {
        whileSnapshotIsFresh(findings).forEach(finding -> reply(context, finding));
    }

    private void reply(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        String body = ReplyRenderer.render(finding, context.stored(), context.rules());
        Optional<String> visible = writes.mutate(
                context.loop(),
                Intent.Kind.REPLY,
                thread.value(),
                github -> github.reply(thread, body),
                url -> url.isEmpty() ? List.of() : List.of(new FindingEvent.Answered(finding, url.get())));
        if (visible.isEmpty()) {
            throw new HandOffException(new Cause.PendingOwnReview());
        }
    }

    void resolve(StepContext context, List<Finding> findings) {
        whileSnapshotIsFresh(findings).forEach(finding -> resolve(context, finding));
    }

    private void resolve(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        writes.mutate(
                context.loop(),
                Intent.Kind.RESOLVE,
                thread.value(),
                github -> {
                    github.resolve(thread, finding.is(Action.FIX));
                    return finding.id();
                },
                id -> List.of(new FindingEvent.Resolved(id)));
    }

    void reopen(StepContext context, List<Finding> findings) {
        whileSnapshotIsFresh(findings).forEach(finding -> reopen(context, finding));
    }

    private void reopen(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        if (context.snapshot().threadOf(finding).filter(ReviewThread::resolved).isEmpty()) {
            database.record(context.loop(), new FindingEvent.ReopenedByUs(finding.id()));
        } else {
            writes.mutate(
                    context.loop(),
                    Intent.Kind.REOPEN,
                    thread.value(),
                    github -> {
                        github.unresolve(thread);
                        return finding.id();
                    },
                    id -> List.of(new FindingEvent.ReopenedByUs(id)));
        }
    }

    void reword(StepContext context, Finding finding) {
        Finding.Fix fix = requireNonNull(finding.fix());
        Rewording rewording = requireNonNull(fix.rewording());
        writes.mutate(
                context.loop(),
                Intent.Kind.REWORD,
                finding.remark().key(),
                github -> github.editDescription(context.loop().nodeId(), rewording),
                found -> List.of(new FindingEvent.DescriptionEdited(finding.id(), fix, found)));
    }
}
