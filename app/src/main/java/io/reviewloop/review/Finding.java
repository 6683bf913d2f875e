package io.reviewloop.review;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One thing that a review or a failed check raised, and the progress on it. */
public record Finding(
        long id,
        Remark remark,
        ThreadState threadState,
        PriorState priorState,
        @Nullable Decision decision,
        @Nullable Fix fix,
        @Nullable Answer answer) {
    /** Starts the key of a finding for a check that failed without our doing. */
    public static final String AUTHORS_CHECK_PREFIX = "author-check/";

    public enum Source {
        THREAD,
        BODY,
        /** The opening text of a review that asks for a closer look and lists no finding. */
        SUMMARY,
        /** The parts of a review that ReviewLoop could not interpret. */
        DOUBT,
        /** A check that one of our pushes broke or, with {@code fix-checks: all}, that the pull request broke. */
        CHECK
    }

    /**
     * The text and location of a finding, as first seen.
     *
     * @param key the thread's id or, for a finding in a review's body, its position in that review
     * @param code the commented lines as a diff hunk; empty if they are not known
     * @param severity null if the reviewer gave none
     */
    public record Remark(
            Source source,
            String key,
            @Nullable NodeId reviewId,
            int round,
            String path,
            @Nullable Integer line,
            String body,
            String url,
            String author,
            String code,
            @Nullable Severity severity) {
        public Remark(
                Source source,
                String key,
                @Nullable NodeId reviewId,
                int round,
                String path,
                @Nullable Integer line,
                String body,
                String url,
                String author,
                String code) {
            this(source, key, reviewId, round, path, line, body, url, author, code, null);
        }

        public String location() {
            if (path.isEmpty()) {
                return source == Source.CHECK ? "checks" : "the pull request";
            }
            return line == null ? path : path + ":" + line;
        }

        public Remark withSeverity(@Nullable Severity severity) {
            return new Remark(source, key, reviewId, round, path, line, body, url, author, code, severity);
        }

        public boolean hasThread() {
            return source == Source.THREAD;
        }
    }

    /**
     * What happened to the finding before its current decision.
     *
     * @param revision how often work on it was started again; each revision gets its own answer
     * @param reopened whether a person has reopened its thread, which we then never resolve
     * @param note what a judge or fixer should know of earlier tries
     * @param undoneChange the change that fixed it, before that fix was reverted or dropped
     * @param toReopen whether its thread still has to be reopened for that
     * @param handedOff whether the loop has handed off because it had no model to judge it
     */
    public record PriorState(
            int revision,
            boolean manuallyDecided,
            boolean reopened,
            String note,
            @Nullable Long undoneChange,
            boolean toReopen,
            boolean handedOff) {
        public static final PriorState NONE = new PriorState(0, false, false, "", null, false, false);

        public PriorState withRevision(int revision, boolean manuallyDecided, boolean reopened) {
            return new PriorState(revision, manuallyDecided, reopened, note, undoneChange, toReopen, handedOff);
        }

        public PriorState withNote(String note) {
            return new PriorState(revision, manuallyDecided, reopened, note, undoneChange, toReopen, handedOff);
        }

        public PriorState withUndone(@Nullable Long undoneChange, boolean toReopen) {
            return new PriorState(revision, manuallyDecided, reopened, note, undoneChange, toReopen, handedOff);
        }

        public PriorState asHandedOff() {
            return new PriorState(revision, manuallyDecided, reopened, note, undoneChange, toReopen, true);
        }
    }

    /**
     * The state of a finding's thread on GitHub, recomputed on every pass.
     *
     * @param claim set while the thread belongs to a person; it then overrides our own decision
     * @param latest the latest comment by anyone other than the reviewer and ReviewLoop
     */
    public record ThreadState(
            boolean open,
            @Nullable Decision claim,
            @Nullable Quote latest) {
        public static final ThreadState OPEN = new ThreadState(true, null, null);
    }

    public record Quote(String author, String body, String url) {}

    /**
     * An edit that answers the finding.
     *
     * @param changeId null for a fix that is known only from a marker, or that only corrects the description
     * @param commit null until the fix is pushed
     * @param madeBy null for a fix that is known only from a marker
     */
    public record Fix(
            @Nullable Long changeId,
            boolean complete,
            String summary,
            @Nullable CommitId commit,
            @Nullable DescriptionEdit rewording,
            @Nullable Attribution madeBy,
            FixDetails details) {
        public Fix(
                @Nullable Long changeId,
                boolean complete,
                String summary,
                @Nullable CommitId commit,
                @Nullable DescriptionEdit rewording) {
            this(changeId, complete, summary, commit, rewording, null, FixDetails.NONE);
        }

        public boolean awaitsPush() {
            return changeId != null && commit == null;
        }
    }

    /** Our reply or status comment entry. It is {@code adopted} if it was posted under an earlier database. */
    public record Answer(Instant at, String url, @Nullable Instant resolvedAt, boolean adopted) {}

    public int revision() {
        return priorState.revision();
    }

    /** Whether every part of the fix is on GitHub. */
    public boolean isFixed() {
        return fix != null
                && !fix.awaitsPush()
                && (fix.rewording() == null || fix.rewording().applied());
    }

    /** Whether the fix was reverted or dropped, and nobody has made a new decision since. */
    public boolean isUndone() {
        return decision != null
                && (decision.citesRule(BuiltInRule.FIX_DROPPED) || decision.citesRule(BuiltInRule.FIX_REVERTED));
    }

    /**
     * Returns the person's claim on the thread if there is one, and otherwise our own decision. A decline that awaits
     * its second opinion is not a decision yet, so nothing acts on it.
     */
    public Optional<Decision> effectiveDecision() {
        return Optional.ofNullable(threadState.claim() != null ? threadState.claim() : decision)
                .filter(effective -> !effective.grounds().secondOpinionDue());
    }

    public Optional<Decision> declineAwaitingSecondOpinion() {
        return Optional.ofNullable(decision).filter(own -> own.grounds().secondOpinionDue());
    }

    /** A pushed fix is reported as a fix, even if a person has taken the thread over since. */
    public Decision decisionToReport() {
        return isFixed() ? requireNonNull(decision) : effectiveDecision().orElseThrow();
    }

    public boolean is(Action action) {
        return effectiveDecision()
                .filter(effective -> effective.action() == action)
                .isPresent();
    }

    public boolean isDeclinedWithEvidence() {
        return is(Action.DECLINE)
                && !effectiveDecision().orElseThrow().evidence().isEmpty();
    }

    public boolean isDecidedByRule(BuiltInRule builtInRule) {
        return effectiveDecision()
                .filter(effective -> effective.citesRule(builtInRule))
                .isPresent();
    }

    public boolean isOpenAgain() {
        return threadState.open() && answer != null && answer.resolvedAt() != null;
    }

    public boolean isRepeat() {
        return decision != null
                && (decision.citesRule(BuiltInRule.REPEAT) || decision.citesRule(BuiltInRule.DUPLICATE));
    }

    /** The id of another reviewer's finding that the judge merged this one into. */
    public Optional<Long> sameAs() {
        return Optional.ofNullable(decision).map(own -> own.grounds().sameAs());
    }

    /** Whether this finding is a doubt or a review's opening text. A person accepts such a finding by declining it. */
    public boolean isAboutWholeReview() {
        return remark.source() == Source.DOUBT || remark.source() == Source.SUMMARY;
    }

    public boolean isFailedCheck() {
        return remark.source() == Source.CHECK;
    }

    public boolean isAuthorsCheck() {
        return isFailedCheck() && remark.key().startsWith(AUTHORS_CHECK_PREFIX);
    }

    public boolean isOpen() {
        return threadState.open();
    }

    public boolean isManuallyDecided() {
        return priorState.manuallyDecided();
    }

    public boolean isAccepted() {
        return isAboutWholeReview() && is(Action.DECLINE) && isDecidedByRule(BuiltInRule.PERSON);
    }

    /** Opening text that was neither fixed nor judged to be advice may name a problem, so it counts as a doubt too. */
    public boolean isOpenDoubt() {
        return isAboutWholeReview() && is(Action.ESCALATE) && !isDecidedByRule(BuiltInRule.ADVICE);
    }

    /** Starts work on the finding again, with no decision, fix or answer. */
    public Finding nextRevision(boolean manuallyDecided, boolean reopened) {
        PriorState next = priorState.withRevision(revision() + 1, manuallyDecided, reopened);
        return new Finding(id, remark, threadState, next, null, null, null);
    }

    public Finding nextRevision() {
        return nextRevision(isManuallyDecided(), priorState.reopened());
    }

    public Finding withThreadState(ThreadState threadState) {
        return new Finding(id, remark, threadState, priorState, decision, fix, answer);
    }

    public Finding withPriorState(PriorState priorState) {
        return new Finding(id, remark, threadState, priorState, decision, fix, answer);
    }

    public Finding withDecision(@Nullable Decision decision) {
        return new Finding(id, remark, threadState, priorState, decision, fix, answer);
    }

    public Finding withAnswer(Answer answer) {
        return new Finding(id, remark, threadState, priorState, decision, fix, answer);
    }

    public Finding withFix(@Nullable Fix fix) {
        return new Finding(id, remark, threadState, priorState, decision, fix, answer);
    }

    /** Moves the finding's fix to another change or commit. */
    public Finding withFixIn(long changeId, @Nullable CommitId commit) {
        Fix old = requireNonNull(fix);
        return withFix(
                new Fix(changeId, old.complete(), old.summary(), commit, old.rewording(), old.madeBy(), old.details()));
    }

    public Finding withCode(String code) {
        var withCode = new Remark(
                remark.source(),
                remark.key(),
                remark.reviewId(),
                remark.round(),
                remark.path(),
                remark.line(),
                remark.body(),
                remark.url(),
                remark.author(),
                code,
                remark.severity());
        return new Finding(id, withCode, threadState, priorState, decision, fix, answer);
    }

    public @Nullable CommitId commit() {
        return fix == null ? null : fix.commit();
    }

    public FixDetails fixDetails() {
        return fix == null ? FixDetails.NONE : fix.details();
    }

    public boolean isPartlyFixed() {
        return fix != null && isFixed() && !fix.complete();
    }

    /** Whether a person can still choose: the finding needs one, was reopened, or has no reply or fix yet. */
    public boolean isDecidable() {
        return !isDecidedByRule(BuiltInRule.CHANGES_REQUESTED)
                && (needsYou()
                        || isOpenAgain()
                        || (threadState.open() && answer == null && commit() == null && !isFixed()));
    }

    /** Whether a person must act. That includes the rest of a partial fix, which nothing else will finish. */
    public boolean needsYou() {
        return threadState.open() && (is(Action.ESCALATE) || isPartlyFixed());
    }
}
