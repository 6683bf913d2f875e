package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Rail;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Rewording;
import io.reviewloop.rules.Rules;
import io.reviewloop.text.Replies;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Writes in review threads, and in the description that they are about. */
@Component
record Replying(Writes writes, Store store, Clock clock) {
    /** Writes are paced, and people do not wait for them. The next step takes up the rest, from a new snapshot. */
    private static final Duration FRESH = Duration.ofSeconds(15);

    private Stream<Finding> whileFresh(List<Finding> findings) {
        Instant stale = clock.instant().plus(FRESH);
        return findings.stream().takeWhile(finding -> clock.instant().isBefore(stale));
    }

    void reply(Context context, List<Finding> findings) {
        whileFresh(findings).forEach(finding -> reply(context, finding));
    }

    private void reply(Context context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        String body = Replies.to(finding, context.ledger(), context.rules());
        Optional<String> visible = writes.mutate(
                context.loop(),
                Intent.Kind.REPLY,
                thread.value(),
                github -> github.reply(thread, body),
                url -> url.ifPresent(posted -> store.findings().markAnswered(finding, posted, clock.instant())));
        if (visible.isEmpty()) {
            throw Problem.invalid(Rules.DRAFT_REVIEW);
        }
    }

    void resolve(Context context, List<Finding> findings) {
        whileFresh(findings).forEach(finding -> resolve(context, finding));
    }

    private void resolve(Context context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        writes.mutate(
                context.loop(),
                Intent.Kind.RESOLVE,
                thread.value(),
                github -> {
                    github.resolve(thread, finding.is(Action.FIX));
                    return finding.id();
                },
                id -> store.findings().markResolved(id, clock.instant()));
    }

    void reopen(Context context, List<Finding> findings) {
        whileFresh(findings).forEach(finding -> reopen(context, finding));
    }

    private void reopen(Context context, Finding finding) {
        NodeId thread = new NodeId(finding.remark().key());
        if (context.snapshot().threadOf(finding).filter(ReviewThread::resolved).isEmpty()) {
            store.fenced(context.loop(), () -> store.findings().markReopened(finding.id()));
        } else {
            writes.mutate(
                    context.loop(),
                    Intent.Kind.REOPEN,
                    thread.value(),
                    github -> {
                        github.unresolve(thread);
                        return finding.id();
                    },
                    store.findings()::markReopened);
        }
    }

    void reword(Context context, Finding finding) {
        Finding.Fix fix = requireNonNull(finding.fix());
        Rewording rewording = requireNonNull(fix.rewording());
        writes.mutate(
                context.loop(),
                Intent.Kind.REWORD,
                finding.remark().key(),
                github -> github.reword(context.loop().nodeId(), rewording),
                found -> recordRewording(finding, fix, rewording, found));
    }

    /** {@code found} is whether the passage was there, and so has been replaced. */
    private void recordRewording(Finding finding, Finding.Fix fix, Rewording rewording, boolean found) {
        String missed =
                "The description was not corrected: the passage to change is not in it just once, perhaps because somebody has edited it.";
        if (found) {
            store.findings()
                    .setFix(
                            finding.id(),
                            new Finding.Fix(
                                    fix.changeId(),
                                    fix.complete(),
                                    fix.summary(),
                                    fix.commit(),
                                    rewording.asApplied()));
        } else if (fix.commit() != null) {
            store.findings()
                    .setFix(
                            finding.id(),
                            new Finding.Fix(fix.changeId(), false, fix.summary() + " " + missed, fix.commit(), null));
        } else {
            store.findings().clearFix(finding.id());
            store.findings()
                    .decide(
                            finding.id(),
                            Rail.DESCRIPTION.escalate(
                                    "%s It was to read: \"%s\"".formatted(missed, rewording.replacement())));
        }
    }
}
