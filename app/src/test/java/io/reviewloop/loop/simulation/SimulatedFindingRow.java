package io.reviewloop.loop.simulation;

import io.reviewloop.loop.Observation;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import java.time.Instant;
import java.util.Objects;

/** An in-memory row of the finding table. Its methods mirror those of the real finding store. */
final class SimulatedFindingRow {
    final long id;
    final Finding.Remark remark;
    Finding.ThreadState standing;
    Decision decision;
    Finding.Fix fix;
    Finding.Answer answer;
    int revision;
    boolean decidedManually;
    boolean toReopen;
    boolean handedOff;
    private boolean reopened;
    private Long undoneChange;

    SimulatedFindingRow(long id, Observation.NewFinding found) {
        this.id = id;
        remark = found.remark();
        standing = found.threadState();
        decision = found.decision();
        fix = found.fix();
        answer = found.answer();
        revision = found.revision();
        decidedManually = decision != null && decision.citesRule(BuiltInRule.PERSON);
    }

    Finding read() {
        return new Finding(
                id,
                remark,
                standing,
                new Finding.PriorState(revision, decidedManually, reopened, "", undoneChange, toReopen, handedOff),
                decision,
                fix,
                answer);
    }

    boolean isIn(SimulatedChangeRow change) {
        return fix != null && Objects.equals(fix.changeId(), change.id);
    }

    void moveFix(long changeId, CommitId commit) {
        fix = new Finding.Fix(changeId, fix.complete(), fix.summary(), commit, fix.rewording());
    }

    void markAnswered(Instant at) {
        answer = new Finding.Answer(at, "reply", null, false);
    }

    void markResolved(Instant at) {
        answer = new Finding.Answer(answer.at(), answer.url(), at, answer.adopted());
    }

    void decideManually(Decision manualDecision, Finding.Quote latest) {
        reopened |= read().isOpenAgain();
        startNewRevision(manualDecision);
        decidedManually = true;
        standing = new Finding.ThreadState(true, null, latest);
    }

    void reopen() {
        startNewRevision(null);
        reopened = true;
        decidedManually = false;
    }

    void markUndone(BuiltInRule builtInRule) {
        undoneChange = fix.changeId();
        toReopen = remark.hasThread();
        startNewRevision(builtInRule.escalate("The fix is gone."));
    }

    void clearJudgement() {
        if (!decidedManually
                && undoneChange == null
                && remark.source() != Finding.Source.CHECK
                && read().commit() == null
                && answer == null) {
            decision = null;
            fix = null;
        }
    }

    private void startNewRevision(Decision next) {
        revision++;
        answer = null;
        fix = null;
        decision = next;
    }
}
