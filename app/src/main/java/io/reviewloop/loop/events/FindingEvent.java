package io.reviewloop.loop.events;

import static java.util.Objects.requireNonNull;

import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import org.jspecify.annotations.Nullable;

/** An event that reads and changes only one finding, so that the rest of the loop need not be loaded to apply it. */
public sealed interface FindingEvent extends LoopEvent {

    long findingId();

    Finding applyTo(Finding finding, LoopUpdate update);

    @Override
    default void applyTo(LoopUpdate update) {
        update.put(applyTo(update.finding(findingId()), update));
    }

    record ThreadStateChanged(long findingId, Finding.ThreadState threadState) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.withThreadState(threadState);
        }
    }

    /** The commented lines of a finding in a review's body were read from the file. */
    record CodeRead(long findingId, String code) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.withCode(code);
        }
    }

    /** The judge, a fixer or a built-in rule has made a decision, which replaces any fix. */
    record Decided(long findingId, Decision decision) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return update.decide(finding, decision);
        }
    }

    /** The finding repeats an earlier one. The {@code note} tells the fixer what was tried then. */
    record Repeated(long findingId, Decision decision, String note) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return update.decide(finding, decision)
                    .withPriorState(finding.priorState().withNote(note));
        }
    }

    /** A person or an agent has made a decision. Only a comment written after {@code latest} overrides it. */
    record DecidedManually(long findingId, Decision decision, Finding.@Nullable Quote latest) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            boolean reopened = finding.priorState().reopened() || finding.isOpenAgain();
            return finding.nextRevision(true, reopened)
                    .withDecision(decision)
                    .withThreadState(new Finding.ThreadState(true, null, latest));
        }
    }

    /** After a rejected proposal a finding is triaged again, unless a person decided it or GitHub shows our work. */
    record ProposalRejected(long findingId) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            boolean keep = finding.isManuallyDecided()
                    || finding.priorState().undoneChange() != null
                    || finding.isFailedCheck()
                    || finding.commit() != null
                    || finding.answer() != null;
            return keep ? finding : finding.withDecision(null).withFix(null);
        }
    }

    /** A finding that was escalated because a worker failed is triaged again, and may get one more reply. */
    record EscalationCleared(long findingId) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.nextRevision();
        }
    }

    /** The loop has handed off because it has no model to judge the finding. */
    record HandedOff(long findingId) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.withPriorState(finding.priorState().asHandedOff());
        }
    }

    /** A fixer has answered the finding. {@code changeId} is null if the fix only corrects the description. */
    record Fixed(long findingId, @Nullable Long changeId, FindingFixResult result) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.withFix(new Finding.Fix(
                    changeId,
                    result.status() == FindingFixResult.Status.COMPLETE,
                    result.summary(),
                    null,
                    result.rewording(),
                    result.madeBy(),
                    result.details()));
        }
    }

    /** We have tried to correct the description. {@code found} is whether the passage was there to be replaced. */
    record DescriptionEdited(long findingId, Finding.Fix fix, boolean found) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            DescriptionEdit rewording = requireNonNull(fix.rewording());
            if (found) {
                return finding.withFix(new Finding.Fix(
                        fix.changeId(),
                        fix.complete(),
                        fix.summary(),
                        fix.commit(),
                        rewording.asApplied(),
                        fix.madeBy(),
                        fix.details()));
            }
            String missed =
                    "The description was not corrected: the passage to change is not in it just once, perhaps because somebody has edited it.";
            return fix.commit() != null
                    ? finding.withFix(new Finding.Fix(
                            fix.changeId(),
                            false,
                            fix.summary() + " " + missed,
                            fix.commit(),
                            null,
                            fix.madeBy(),
                            fix.details()))
                    : update.decide(
                            finding,
                            BuiltInRule.DESCRIPTION.escalate(
                                    "%s It was to read: \"%s\"".formatted(missed, rewording.replacement())));
        }
    }

    /** The finding's fix is no longer on the branch. */
    record FixUndone(long findingId, Decision decision) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            Finding next = finding.nextRevision();
            return update.decide(next, decision)
                    .withPriorState(next.priorState()
                            .withUndone(
                                    requireNonNull(finding.fix()).changeId(),
                                    finding.remark().hasThread()));
        }
    }

    /** Our reply to one revision is on GitHub. It does not answer a decision that was made while it was sent. */
    record Answered(long findingId, int revision, String url) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            Finding.Answer old = finding.answer();
            return revision != finding.revision()
                    ? finding
                    : finding.withAnswer(new Finding.Answer(
                            update.now, url, old == null ? null : old.resolvedAt(), old != null && old.adopted()));
        }

        public Answered(Finding finding, String url) {
            this(finding.id(), finding.revision(), url);
        }
    }

    /** One of our markers shows an answer that the database lacks, for example after a restore. */
    record AnswerFound(
            long findingId, Decision decision, Finding.@Nullable Fix fix, Finding.Answer answer, int revision)
            implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            Finding.PriorState prior = finding.priorState();
            Long replaced = finding.fix() != null && finding.commit() != null
                    ? finding.fix().changeId()
                    : null;
            boolean manual = prior.manuallyDecided() || decision.citesRule(BuiltInRule.PERSON);
            return update.decide(finding, decision)
                    .withFix(fix)
                    .withAnswer(answer)
                    .withPriorState(prior.withRevision(revision, manual, prior.reopened())
                            .withUndone(replaced == null ? prior.undoneChange() : replaced, false));
        }
    }

    /** An answered thread was resolved, by anyone. If it opens again later, a person reopened it. */
    record Resolved(long findingId) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            Finding.Answer old = finding.answer();
            return old == null
                    ? finding
                    : finding.withAnswer(new Finding.Answer(old.at(), old.url(), update.now, old.adopted()));
        }
    }

    /** A person has reopened a thread that we answered, so the finding is triaged again. */
    record ReopenedByPerson(long findingId, String note) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            Finding next = finding.nextRevision(false, true);
            return next.withPriorState(next.priorState().withNote(note));
        }
    }

    /** The thread of an undone fix is open again, or needed no reopening. */
    record ReopenedByUs(long findingId) implements FindingEvent {
        @Override
        public Finding applyTo(Finding finding, LoopUpdate update) {
            return finding.withPriorState(
                    finding.priorState().withUndone(finding.priorState().undoneChange(), false));
        }
    }
}
