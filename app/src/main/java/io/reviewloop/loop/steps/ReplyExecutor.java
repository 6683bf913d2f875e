package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Intent;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.rules.Rules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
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
                url -> url.ifPresent(posted -> database.findings().markAnswered(finding, posted, clock.instant())));
        if (visible.isEmpty()) {
            throw Problem.invalid(Rules.DRAFT_REVIEW);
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
                id -> database.findings().markResolved(id, clock.instant()));
    }

    void reopen(StepContext context, List<Finding> findings) {
        whileSnapshotIsFresh(findings).forEach(finding -> reopen(context, finding));
    }

    private void reopen(StepContext context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        if (context.snapshot().threadOf(finding).filter(ReviewThread::resolved).isEmpty()) {
            database.runFenced(context.loop(), () -> database.findings().markReopened(finding.id()));
        } else {
            writes.mutate(
                    context.loop(),
                    Intent.Kind.REOPEN,
                    thread.value(),
                    github -> {
                        github.unresolve(thread);
                        return finding.id();
                    },
                    database.findings()::markReopened);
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
                found -> recordRewording(finding, fix, rewording, found));
    }

    /** {@code found} is whether the passage was there, and so has been replaced. */
    private void recordRewording(Finding finding, Finding.Fix fix, Rewording rewording, boolean found) {
        String missed =
                "The description was not corrected: the passage to change is not in it just once, perhaps because somebody has edited it.";
        if (found) {
            database.findings()
                    .setFix(
                            finding.id(),
                            new Finding.Fix(
                                    fix.changeId(),
                                    fix.complete(),
                                    fix.summary(),
                                    fix.commit(),
                                    rewording.asApplied()));
        } else if (fix.commit() != null) {
            database.findings()
                    .setFix(
                            finding.id(),
                            new Finding.Fix(fix.changeId(), false, fix.summary() + " " + missed, fix.commit(), null));
        } else {
            database.findings().clearFix(finding.id());
            database.findings()
                    .decide(
                            finding.id(),
                            BuiltInRule.DESCRIPTION.escalate(
                                    "%s It was to read: \"%s\"".formatted(missed, rewording.replacement())));
        }
    }
}
