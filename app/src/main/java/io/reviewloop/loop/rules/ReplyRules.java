package io.reviewloop.loop.rules;

import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import java.util.List;
import java.util.Optional;

/** Rules for replying to findings and resolving their threads. */
public final class ReplyRules {
    private static final int BATCH_SIZE = 10;
    private static final int THREADS_IN_ONE_QUERY = 100;

    private ReplyRules() {}

    static Optional<Step> answerPushedFixes(RuleInput input) {
        if (input.mode() == Mode.DRY_RUN) {
            return Optional.empty();
        }
        boolean pending = input.hasFinding(finding -> (finding.isFixed() || finding.isUndone())
                && (needsAnswer(input, finding) || needsResolve(input, finding)));
        return pending ? answer(input).or(() -> resolve(input)) : Optional.empty();
    }

    /** Reopens threads whose fixes are gone. This needs no approval, because an open thread can only delay a merge. */
    static Optional<Step> reopen(RuleInput input) {
        List<Finding> undone = input.findings(finding -> finding.priorState().toReopen());
        return undone.isEmpty() || input.mode() == Mode.DRY_RUN
                ? Optional.empty()
                : Optional.of(new Step.Reopen(
                        batch(input, undone),
                        "Reopening %s whose fixes are gone.".formatted(TextFormat.count(undone.size(), "thread"))));
    }

    /** The description is edited only after the fix's push, so that it never gets ahead of the code. */
    static Optional<Step> reword(RuleInput input) {
        return input.findings(finding -> needsRewording(finding) && ApprovalRules.allows(input, finding)).stream()
                .findFirst()
                .map(finding -> new Step.EditDescription(finding, "Correcting the pull request's description."));
    }

    static boolean needsRewording(Finding finding) {
        Finding.Fix fix = finding.fix();
        return fix != null
                && !fix.awaitsPush()
                && !finding.isFixed()
                && (fix.commit() != null || FixRules.isOpenAndToFix(finding));
    }

    static Optional<Step> answer(RuleInput input) {
        List<Finding> pending =
                input.findings(finding -> needsAnswer(input, finding) && ApprovalRules.allows(input, finding));
        List<Finding> inThreads =
                pending.stream().filter(finding -> finding.remark().hasThread()).toList();
        if (inThreads.isEmpty()) {
            return pending.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Step.AnswerInStatus(
                            pending.stream().limit(BATCH_SIZE).toList(),
                            "Answering %s in the status comment."
                                    .formatted(TextFormat.count(pending.size(), "finding"))));
        }
        if (input.snapshot().ownDraftReview()) {
            return RuleInput.handOff(new Cause.PendingOwnReview());
        }
        return Optional.of(new Step.Reply(
                batch(input, inThreads), "Replying to %s.".formatted(TextFormat.count(inThreads.size(), "finding"))));
    }

    static boolean needsAnswer(RuleInput input, Finding finding) {
        // Only a person can answer a request for changes or a doubt. The status comment lists both.
        if (finding.answer() != null
                || finding.isDecidedByRule(BuiltInRule.CHANGES_REQUESTED)
                || finding.isDecidedByRule(BuiltInRule.DOUBT)) {
            return false;
        }
        // A pushed fix gets a reply even if the thread was resolved meanwhile, since a reviewer may do that itself.
        boolean ready = finding.isFixed()
                || finding.isUndone()
                || (finding.isOpen()
                        && !finding.isDecidedByRule(BuiltInRule.NO_MODEL)
                        && (finding.is(Action.DECLINE) || finding.is(Action.ESCALATE)));
        return ready
                && (!finding.remark().hasThread()
                        || input.snapshot()
                                .threadOf(finding)
                                .filter(thread ->
                                        finding.isManuallyDecided() || ThreadOwnershipRules.allowsReply(input, thread))
                                .isPresent());
    }

    static Optional<Step> resolve(RuleInput input) {
        List<Finding> pending =
                input.findings(finding -> needsResolve(input, finding) && ApprovalRules.allowsResolve(input, finding));
        if (pending.isEmpty()) {
            return Optional.empty();
        }
        List<Finding> visible = pending.stream()
                .filter(finding -> input.snapshot()
                        .threadOf(finding)
                        .flatMap(thread -> thread.ourReplyTo(finding))
                        .isPresent())
                .toList();
        return Optional.of(
                visible.isEmpty()
                        ? new Step.Wait(new Cause.RepliesNotShown(), input.now().plus(input.backoff(1)))
                        : new Step.Resolve(
                                batch(input, visible),
                                "Resolving %s.".formatted(TextFormat.count(visible.size(), "thread"))));
    }

    static boolean needsResolve(RuleInput input, Finding finding) {
        return finding.answer() != null && !finding.answer().adopted() && isAnsweredButOpen(input, finding);
    }

    /** Resolves threads that were answered under an earlier database. A person may have reopened current ones. */
    static Optional<Step> resolveOutdatedThreads(RuleInput input) {
        List<Finding> left = input.findings(finding -> isAnsweredButOpen(input, finding));
        return left.isEmpty() || ApprovalRules.mergeRisk(input).isPresent()
                ? Optional.empty()
                : Optional.of(new Step.Resolve(
                        batch(input, left),
                        "Cleaning up %s.".formatted(TextFormat.count(left.size(), "outdated thread"))));
    }

    private static boolean isAnsweredButOpen(RuleInput input, Finding finding) {
        return finding.answer() != null
                && finding.answer().resolvedAt() == null
                && resolvesOnceAnswered(input.snapshot(), finding);
    }

    /** Whether the finding has a thread that is ours to resolve. */
    public static boolean resolvesOnceAnswered(Snapshot snapshot, Finding finding) {
        return finding.isOpen()
                && !finding.needsYou()
                && !finding.priorState().reopened()
                && snapshot.threadOf(finding)
                        .filter(thread -> thread.byOthers().isEmpty())
                        .isPresent();
    }

    /** GitHub is read again after each batch, so a larger pull request gets larger batches, not more of them. */
    public static int batchSize(Snapshot snapshot) {
        return Math.max(BATCH_SIZE, snapshot.threads().size() / 10);
    }

    /** If a snapshot takes several queries, one step gets every batch, and reads only what each of them depends on. */
    private static List<Finding> batch(RuleInput input, List<Finding> findings) {
        return input.snapshot().threads().size() > THREADS_IN_ONE_QUERY
                ? findings
                : findings.stream().limit(BATCH_SIZE).toList();
    }
}
