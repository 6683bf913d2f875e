package io.reviewloop.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One thing that a review or a check raised, and how far we have got with it. */
public record Finding(
        long id,
        Remark remark,
        Standing standing,
        Past past,
        @Nullable Decision decision,
        @Nullable Fix fix,
        @Nullable Answer answer) {
    public enum Source {
        THREAD,
        BODY,
        /** The opening text of a review that asks for a closer look and lists no finding. */
        SUMMARY,
        /** The parts of a review that ReviewLoop could not read or account for. */
        DOUBT,
        /** A check that a push of ours broke. */
        CHECK
    }

    /**
     * What was said, as first seen.
     *
     * @param key the thread's id, or for a body-only finding its place in its review
     * @param code the lines that it is about, as a diff hunk; empty if they are not known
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
            String code) {
        public String location() {
            if (path.isEmpty()) {
                return source == Source.CHECK ? "checks" : "the pull request";
            }
            return line == null ? path : path + ":" + line;
        }

        public boolean isCopilots() {
            return author.equals(Comment.COPILOTS_NAME);
        }

        public boolean hasThread() {
            return source == Source.THREAD;
        }
    }

    /**
     * What happened to it before the decision in force.
     *
     * @param revision how often it was taken up again; each time it is answered anew
     * @param ruled whether a person has decided it
     * @param reopened whether a person has reopened its thread, which we then never resolve
     * @param note what a judge or fixer should know of earlier tries
     * @param undoneChange the change that fixed it, before that fix was reverted or dropped
     * @param toReopen whether its thread still has to be reopened for that
     * @param handedOff whether the loop has handed off because it had no model to judge it
     */
    public record Past(
            int revision,
            boolean ruled,
            boolean reopened,
            String note,
            @Nullable Long undoneChange,
            boolean toReopen,
            boolean handedOff) {
        public static final Past NONE = new Past(0, false, false, "", null, false, false);
    }

    /**
     * How the thread stands on GitHub, worked out afresh on every pass.
     *
     * @param claim set while the thread is a person's, and then it overrides our own decision
     * @param latest the last word of anyone but Copilot and us
     */
    public record Standing(
            boolean open,
            @Nullable Decision claim,
            @Nullable Quote latest) {
        public static final Standing OPEN = new Standing(true, null, null);
    }

    public record Quote(String author, String body, String url) {}

    /**
     * An edit that answers the finding.
     *
     * @param changeId null for a fix that is known only from a marker, or that only corrects the description
     * @param commit null until it is pushed
     */
    public record Fix(
            @Nullable Long changeId,
            boolean complete,
            String summary,
            @Nullable CommitId commit,
            @Nullable Rewording rewording) {
        public boolean awaitsPush() {
            return changeId != null && commit == null;
        }
    }

    /** Our reply, or the entry in the status comment. An adopted one was found on GitHub, from an earlier database. */
    public record Answer(Instant at, String url, @Nullable Instant resolvedAt, boolean adopted) {}

    public int revision() {
        return past.revision();
    }

    /** Whether all of its fix is on GitHub. */
    public boolean isFixed() {
        return fix != null
                && !fix.awaitsPush()
                && (fix.rewording() == null || fix.rewording().applied());
    }

    /** Whether its fix was reverted or dropped, and nobody has decided since. */
    public boolean isUndone() {
        return decision != null && (decision.isBy(Rail.FIX_DROPPED) || decision.isBy(Rail.FIX_REVERTED));
    }

    /** The decision in force. */
    public Optional<Decision> verdict() {
        return Optional.ofNullable(standing.claim() != null ? standing.claim() : decision);
    }

    /** A fix that is pushed is reported as one, even if a person has taken the thread over since. */
    public Decision decisionToReport() {
        return isFixed() ? requireNonNull(decision) : verdict().orElseThrow();
    }

    public boolean is(Action action) {
        return verdict().filter(verdict -> verdict.action() == action).isPresent();
    }

    public boolean isBy(Rail rail) {
        return verdict().filter(verdict -> verdict.isBy(rail)).isPresent();
    }

    public boolean isOpenAgain() {
        return standing.open() && answer != null && answer.resolvedAt() != null;
    }

    public boolean isRepeat() {
        return decision != null && (decision.isBy(Rail.REPEAT) || decision.isBy(Rail.DUPLICATE));
    }

    /** Whether it is a doubt or a review's opening text. A person accepts one of those by declining it. */
    public boolean isAboutWholeReview() {
        return remark.source() == Source.DOUBT || remark.source() == Source.SUMMARY;
    }

    public boolean isAccepted() {
        return isAboutWholeReview() && is(Action.DECLINE) && isBy(Rail.PERSON);
    }

    /** Opening text that was neither fixed nor judged to be advice may name a problem, so it counts as a doubt. */
    public boolean isOpenDoubt() {
        return isAboutWholeReview() && is(Action.ESCALATE) && !isBy(Rail.ADVICE);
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
                code);
        return new Finding(id, withCode, standing, past, decision, fix, answer);
    }

    public @Nullable CommitId commit() {
        return fix == null ? null : fix.commit();
    }

    public boolean isPartlyFixed() {
        return fix != null && isFixed() && !fix.complete();
    }

    public boolean isIn(Change change) {
        return fix != null && Objects.equals(fix.changeId(), change.id());
    }

    /** Whether a person can still say fix or decline: it needs them, they have reopened it, or nothing about it has been written yet. */
    public boolean isDecidable() {
        return !isBy(Rail.CHANGES_REQUESTED)
                && (needsYou()
                        || isOpenAgain()
                        || (standing.open() && answer == null && commit() == null && !isFixed()));
    }

    /** What is left of a partial fix is a person's too: nothing else will finish it. */
    public boolean needsYou() {
        return standing.open() && (is(Action.ESCALATE) || isPartlyFixed());
    }
}
