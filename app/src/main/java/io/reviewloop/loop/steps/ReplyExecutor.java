package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Replies in review threads, resolves and reopens them, and corrects the pull request's description. */
@Component
record ReplyExecutor(GitHubWriter writes, LoopDatabase database, Clock clock) {
    /**
     * Writes are throttled, and people may act in the meantime. After this time, the next step handles the remaining
     * findings from a new snapshot.
     */
    private static final Duration MAX_SNAPSHOT_AGE = Duration.ofSeconds(15);

    private Optional<Step.Wait> whileSnapshotIsFresh(
            List<Finding> findings, Function<Finding, Optional<Step.Wait>> write) {
        Instant stale = clock.instant().plus(MAX_SNAPSHOT_AGE);
        return findings.stream()
                .takeWhile(finding -> clock.instant().isBefore(stale))
                .map(write)
                .flatMap(Optional::stream)
                .findFirst();
    }

    Optional<Step.Wait> reply(StepContext context, List<Finding> findings) {
        return whileSnapshotIsFresh(findings, finding -> reply(context, finding));
    }

    private Optional<Step.Wait> reply(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        String body = ReplyRenderer.render(finding, context.stored(), context.rules());
        return writes.mutate(
                context.loop(),
                WriteIntent.Kind.REPLY,
                thread.value(),
                github -> github.reply(thread, body),
                url -> url.isEmpty() ? List.of() : List.of(new FindingEvent.Answered(finding, url.get())),
                url -> {
                    if (url.isEmpty()) {
                        throw new HandOffException(new Cause.PendingOwnReview());
                    }
                });
    }

    Optional<Step.Wait> resolve(StepContext context, List<Finding> findings) {
        return whileSnapshotIsFresh(findings, finding -> resolve(context, finding));
    }

    private Optional<Step.Wait> resolve(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        return writes.mutate(
                context.loop(),
                WriteIntent.Kind.RESOLVE,
                thread.value(),
                github -> {
                    github.resolve(thread, finding.is(Action.FIX));
                    return finding.id();
                },
                id -> List.of(new FindingEvent.Resolved(id)));
    }

    Optional<Step.Wait> reopen(StepContext context, List<Finding> findings) {
        return whileSnapshotIsFresh(findings, finding -> reopen(context, finding));
    }

    private Optional<Step.Wait> reopen(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        if (context.snapshot().threadOf(finding).filter(ReviewThread::resolved).isEmpty()) {
            database.record(context.loop(), new FindingEvent.ReopenedByUs(finding.id()));
            return Optional.empty();
        }
        return writes.mutate(
                context.loop(),
                WriteIntent.Kind.REOPEN,
                thread.value(),
                github -> {
                    github.unresolve(thread);
                    return finding.id();
                },
                id -> List.of(new FindingEvent.ReopenedByUs(id)));
    }

    Optional<Step.Wait> reword(StepContext context, Finding finding) {
        Finding.Fix fix = requireNonNull(finding.fix());
        DescriptionEdit rewording = requireNonNull(fix.rewording());
        return writes.mutate(
                context.loop(),
                WriteIntent.Kind.REWORD,
                finding.remark().key(),
                github -> github.editDescription(context.loop().nodeId(), rewording),
                found -> List.of(new FindingEvent.DescriptionEdited(finding.id(), fix, found)));
    }
}
