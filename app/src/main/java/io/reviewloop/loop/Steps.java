package io.reviewloop.loop;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Step;
import java.util.List;
import org.springframework.stereotype.Component;

/** Sends each step to its executor. */
@Component
record Steps(
        Requesting requesting,
        Judging judging,
        Recapping recapping,
        Fixing fixing,
        Mending mending,
        CheckReruns reruns,
        Reverting reverting,
        Pushing pushing,
        Offering offering,
        Inspecting inspecting,
        Replying replying,

        Obeying obeying,
        StatusComment statusComment,
        WorkSlots slots) {
    void carryOut(Step step, Context context) {
        Loop loop = context.loop();
        if (step instanceof Step.RequestReview request) {
            requesting.request(context, request.effort(), request.dollars());
        } else if (step instanceof Step.Triage triage) {
            slots.run(loop, () -> judging.triage(context, triage.findings()));
        } else if (step instanceof Step.Fix fix) {
            slots.run(loop, () -> fixing.fix(context, fix.findings()));
        } else if (step instanceof Step.Revert revert) {
            slots.run(loop, () -> reverting.prepare(context, revert.changes()));
        } else if (step instanceof Step.RunRecap recap) {
            slots.run(loop, () -> recapping.recap(context, recap.limit()));
        } else if (step instanceof Step.Push push) {
            pushing.push(context, push.change(), push.baseline());
        } else if (step instanceof Step.Reapply reapply) {
            pushing.reapply(context, reapply.change());
        } else if (step instanceof Step.Withdraw withdraw) {
            pushing.withdraw(context, withdraw.change());
        } else if (step instanceof Step.Offer offer) {
            offering.offer(context, offer.change());
        } else if (step instanceof Step.Inspect inspect) {
            inspecting.inspect(context, inspect.since());
        } else if (step instanceof Step.ReadChecks checks) {
            mending.takeUp(context, checks);
        } else if (step instanceof Step.RerunCheck rerun) {
            reruns.request(context, rerun);
        } else if (step instanceof Step.Reply reply) {
            confirmCited(context, reply.findings());
            replying.reply(context, reply.findings());
        } else if (step instanceof Step.AnswerInStatus answer) {
            confirmCited(context, answer.findings());
            statusComment.answer(context, answer);
        } else if (step instanceof Step.Resolve resolve) {
            replying.resolve(context, resolve.findings());
        } else if (step instanceof Step.Reopen reopen) {
            replying.reopen(context, reopen.findings());
        } else if (step instanceof Step.Reword reword) {
            replying.reword(context, reword.finding());
        } else if (step instanceof Step.Obey obey) {
            obeying.obey(context, obey.command());
        } else if (step instanceof Step.Acknowledge done) {
            obeying.acknowledge(context, done.command(), done.refusal());
        } else if (!(step instanceof Step.Wake)) {
            throw new IllegalArgumentException("No executor for " + step);
        }
    }

    /** A push that GitHub does not show yet may have dropped the commit that an answer cites. */
    private static void confirmCited(Context context, List<Finding> findings) {
        if (findings.stream().anyMatch(finding -> finding.commit() != null)) {
            context.branch().confirmAt(context.snapshot().head());
        }
    }
}
