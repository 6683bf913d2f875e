package io.reviewloop.loop;

import io.reviewloop.model.Step;
import org.springframework.stereotype.Component;

/** Sends each step to its executor. */
@Component
record Steps(
        Requesting requesting,
        Judging judging,
        Fixing fixing,
        Pushing pushing,
        Replying replying,
        StatusComment statusComment,
        WorkSlots slots) {
    void carryOut(Step step, Context context) {
        long loopId = context.loop().id();
        if (step instanceof Step.RequestReview request) {
            requesting.request(context, request.effort());
        } else if (step instanceof Step.Triage triage) {
            slots.run(loopId, () -> judging.triage(context, triage.findings()));
        } else if (step instanceof Step.Fix fix) {
            slots.run(loopId, () -> fixing.fix(context, fix.findings()));
        } else if (step instanceof Step.Push push) {
            pushing.push(context, push.change());
        } else if (step instanceof Step.Reapply reapply) {
            pushing.reapply(context, reapply.change());
        } else if (step instanceof Step.Withdraw withdraw) {
            pushing.withdraw(context, withdraw.change());
        } else if (step instanceof Step.Reply reply) {
            if (pushing.confirmFixes(context, reply.findings())) {
                replying.reply(context, reply.findings());
            }
        } else if (step instanceof Step.AnswerInStatus answer) {
            if (pushing.confirmFixes(context, answer.findings())) {
                statusComment.answer(context, answer);
            }
        } else if (step instanceof Step.Resolve resolve) {
            replying.resolve(context, resolve.findings());
        } else if (step instanceof Step.RunRecap) {
            slots.run(loopId, () -> judging.recap(context));
        } else {
            throw new IllegalArgumentException("No executor for " + step);
        }
    }
}
