package io.reviewloop.agent;

import io.reviewloop.github.AgentTask;
import io.reviewloop.github.AgentTasks;
import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Errand;
import io.reviewloop.ledger.Errands;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.TreeId;
import io.reviewloop.workspace.Committer;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Remote;
import io.reviewloop.workspace.Scratch;
import java.time.Clock;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts an errand: the record, then the scratch branch, then the task. */
public record Dispatcher(
        AgentTasks tasks,
        AgentTasks.Choices choices,
        Errands errands,
        Mirrors mirrors,
        Committer committer,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

    /** If this returns, the task exists or may exist. */
    void start(Loop loop, PullRequest pullRequest, String work, TreeId tree, String prompt) {
        String branch = Names.branch(loop, work);
        Mirror mirror = mirrors.of(pullRequest.ref());
        // A commit of its own even at the head: workflows for the branch would put their checks on the pull request.
        CommitId start = committer.commit(
                mirror,
                pullRequest.headOid(),
                tree,
                "chore: start a scratch branch [skip ci]\n\nReviewLoop-Scratch: %s\n".formatted(branch));
        var errand = new Errand(
                branch, pullRequest.ref(), start, pullRequest.headBranch(), clock.instant(), null, null, null);
        if (!errands.plan(loop, work, errand)) {
            throw overtaken();
        }
        errands.noteWrite(branch, "Push of a scratch branch: sending.");
        Remote.Push push = new Scratch(mirror, branch, start).push();
        errands.noteWrite(
                branch,
                "Push of a scratch branch: %s.".formatted(push instanceof Remote.Push.Landed ? "done" : "refused"));
        if (push instanceof Remote.Push.Refused refused) {
            errands.forgetIfUnasked(branch);
            throw Problem.invalid(
                    "GitHub refused the coding agent's scratch branch, %s: %s Exempt reviewloop/** from that rule, then resume."
                            .formatted(branch, Prose.sentence(refused.why())));
        }
        ask(loop, errand, prompt);
    }

    private void ask(Loop loop, Errand errand, String prompt) {
        String branch = errand.branch();
        var claimed = new AtomicBoolean();
        try {
            AgentTask task = tasks.start(errand.ref(), branch, prompt, choices, () -> {
                if (!errands.claimAsking(loop, branch, clock.instant())) {
                    throw overtaken();
                }
                claimed.set(true);
                errands.noteWrite(branch, "Task for the coding agent: sending.");
            });
            errands.setTask(branch, task.id());
            errands.noteWrite(branch, "Task for the coding agent: done, as %s.".formatted(task.id()));
            log.info("{}: started task {} of the coding agent", errand.ref(), task.id());
        } catch (GitHubException e) {
            if (e.mayHaveTakenEffect()) {
                errands.noteWrite(branch, "Task for the coding agent: no answer; it may have taken effect.");
                log.info("{}: the coding agent may have its task. Looking for it. {}", errand.ref(), e.getMessage());
                return;
            }
            if (claimed.get()) {
                errands.noteWrite(branch, "Task for the coding agent: refused.");
                errands.takeBackAsking(branch);
            }
            throw e.isRefusal() ? refusal(e) : e;
        }
    }

    /** The findings stay to be fixed, since the fault is in the set-up. */
    private static Problem refusal(GitHubException e) {
        String remedy = e.kind() == GitHubException.Kind.REJECTED ? " Check the reviewloop.coding-agent settings." : "";
        return Problem.invalid("The coding agent was not started. %s%s Then resume.".formatted(e.getMessage(), remedy));
    }

    private static CancellationException overtaken() {
        return new CancellationException("A person or another pass has taken the loop over");
    }
}
