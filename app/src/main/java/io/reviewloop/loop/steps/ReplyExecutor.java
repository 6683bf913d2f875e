package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.rules.DeclineRules;
import io.reviewloop.loop.rules.QuoteChecker;
import io.reviewloop.loop.rules.ReplyRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Resolution;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Replies in review threads, resolves and reopens them, and corrects the pull request's description. */
@Component
record ReplyExecutor(GitHubClientRegistry githubs, GitHubWriter writes, LoopDatabase database, Clock clock) {
    /** People may act while writes are throttled, so after this time the remaining findings get a new snapshot. */
    private static final Duration MAX_SNAPSHOT_AGE = Duration.ofSeconds(15);

    private Optional<Step.Wait> whileSnapshotIsFresh(
            StepContext context, Step step, Function<Finding, Optional<Step.Wait>> write) {
        Instant stale = clock.instant().plus(MAX_SNAPSHOT_AGE);
        List<List<Finding>> batches = Lists.batches(step.findings(), ReplyRules.batchSize(context.snapshot()));
        for (int index = 0; index < batches.size(); index++) {
            if (index > 0 && !(clock.instant().isBefore(stale) && isUnchanged(context, step, batches.get(index)))) {
                break;
            }
            Optional<Step.Wait> wait = batches.get(index).stream()
                    .takeWhile(finding -> clock.instant().isBefore(stale))
                    .map(write)
                    .flatMap(Optional::stream)
                    .findFirst();
            if (wait.isPresent()) {
                return wait;
            }
        }
        return Optional.empty();
    }

    /** Makes the reads that the first batch got from the snapshot and from the pass. */
    private boolean isUnchanged(StepContext context, Step step, List<Finding> batch) {
        Snapshot snapshot = context.snapshot();
        List<ReviewThread> threads =
                batch.stream().map(snapshot::threadOf).flatMap(Optional::stream).toList();
        return githubs.clientFor(context.loop().ref()).isUnchanged(snapshot, threads)
                && (!step.requiresCurrentHead() || context.branch().fetch().equals(context.head()));
    }

    Optional<Step.Wait> reply(StepContext context, Step.Reply step) {
        QuoteChecker quotes = context.quoteChecker();
        List<FindingEvent.Decided> escalations = step.findings().stream()
                .flatMap(finding -> DeclineRules.checkBeforeReply(finding, quotes)
                        .map(escalation -> new FindingEvent.Decided(finding.id(), escalation))
                        .stream())
                .toList();
        if (!escalations.isEmpty()) {
            database.record(context.loop(), escalations);
            return Optional.empty();
        }
        return whileSnapshotIsFresh(context, step, finding -> {
            NodeId thread = new NodeId(finding.remark().key());
            String body = ReplyRenderer.render(finding, context.stored(), context.rules());
            var posted = new AtomicBoolean();
            Optional<Step.Wait> wait = writes.mutate(context.loop(), WriteIntent.Kind.REPLY, thread.value(), github -> {
                Optional<String> url = github.reply(thread, body);
                posted.set(url.isPresent());
                return url.isEmpty() ? List.of() : List.of(new FindingEvent.Answered(finding, url.get()));
            });
            if (wait.isEmpty() && !posted.get()) {
                throw new HandOffException(new Cause.PendingOwnReview());
            }
            return wait;
        });
    }

    Optional<Step.Wait> resolve(StepContext context, Step.Resolve step) {
        return whileSnapshotIsFresh(context, step, finding -> {
            NodeId thread = new NodeId(finding.remark().key());
            return writes.mutate(context.loop(), WriteIntent.Kind.RESOLVE, thread.value(), github -> {
                github.resolve(thread, Resolution.of(finding.decisionToReport()));
                return List.of(new FindingEvent.Resolved(finding.id()));
            });
        });
    }

    Optional<Step.Wait> reopen(StepContext context, Step.Reopen step) {
        return whileSnapshotIsFresh(context, step, finding -> {
            NodeId thread = new NodeId(finding.remark().key());
            var reopened = new FindingEvent.ReopenedByUs(finding.id());
            if (context.snapshot()
                    .threadOf(finding)
                    .filter(ReviewThread::resolved)
                    .isEmpty()) {
                database.record(context.loop(), reopened);
                return Optional.empty();
            }
            return writes.mutate(context.loop(), WriteIntent.Kind.REOPEN, thread.value(), github -> {
                github.unresolve(thread);
                return List.of(reopened);
            });
        });
    }

    Optional<Step.Wait> reword(StepContext context, Finding finding) {
        Finding.Fix fix = requireNonNull(finding.fix());
        DescriptionEdit rewording = requireNonNull(fix.rewording());
        return writes.mutate(
                context.loop(), WriteIntent.Kind.REWORD, finding.remark().key(), github -> {
                    boolean found = github.editDescription(context.loop().nodeId(), rewording);
                    return List.of(new FindingEvent.DescriptionEdited(finding.id(), fix, found));
                });
    }
}
