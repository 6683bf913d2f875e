package io.reviewloop.rules.simulation;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Rail;
import java.time.Instant;
import java.util.Objects;

/** A finding as its table holds it. The methods mirror those of {@code ledger.Findings}. */
final class FindingRow {
    final long id;
    final Finding.Remark remark;
    Finding.Standing standing;
    Decision decision;
    Finding.Fix fix;
    Finding.Answer answer;
    int revision;
    boolean ruled;
    boolean toReopen;
    boolean handedOff;
    private boolean reopened;
    private Long undoneChange;

    FindingRow(long id, Observation.NewFinding found) {
        this.id = id;
        remark = found.remark();
        standing = found.standing();
        decision = found.decision();
        fix = found.fix();
        answer = found.answer();
        revision = found.revision();
        ruled = decision != null && decision.isBy(Rail.PERSON);
    }

    Finding read() {
        return new Finding(
                id,
                remark,
                standing,
                new Finding.Past(revision, ruled, reopened, "", undoneChange, toReopen, handedOff),
                decision,
                fix,
                answer);
    }

    boolean isIn(ChangeRow change) {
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

    void rule(Decision theirs, Finding.Quote latest) {
        reopened |= read().isOpenAgain();
        startAfresh(theirs);
        ruled = true;
        standing = new Finding.Standing(true, null, latest);
    }

    void takeUpAgain() {
        startAfresh(null);
        reopened = true;
        ruled = false;
    }

    void markUndone(Rail rail) {
        undoneChange = fix.changeId();
        toReopen = remark.hasThread();
        startAfresh(rail.escalate("The fix is gone."));
    }

    void forgetJudgement() {
        if (!ruled
                && undoneChange == null
                && remark.source() != Finding.Source.CHECK
                && read().commit() == null
                && answer == null) {
            decision = null;
            fix = null;
        }
    }

    private void startAfresh(Decision next) {
        revision++;
        answer = null;
        fix = null;
        decision = next;
    }
}
