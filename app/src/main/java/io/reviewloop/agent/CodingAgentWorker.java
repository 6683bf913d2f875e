package io.reviewloop.agent;

import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Errand;
import io.reviewloop.ledger.Errand.Outcome;
import io.reviewloop.ledger.Errands;
import io.reviewloop.ledger.Loops;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.TreeId;
import io.reviewloop.text.Templates;
import io.reviewloop.worker.Prompts;
import io.reviewloop.worker.RulesWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Worktree;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a round's fixes to Copilot's coding agent, and brings its diff into the worktree.
 *
 * @param local triages and recaps, and makes the fixes that the agent must not or need not be given
 */
public record CodingAgentWorker(
        Worker local, Dispatcher dispatcher, Follower follower, Loops loops, Duration pollInterval) implements Worker {
    @Override
    public void prepare() {
        local.prepare();
    }

    @Override
    public String name() {
        return "coding-agent";
    }

    @Override
    public List<String> warnings() {
        String cost =
                "Fixes go to Copilot's coding agent: one paid task a round, and up to two more if verification fails. It works on scratch branches in the repository, in APPROVE mode too.";
        return hasNoJudge()
                ? List.of(
                        cost,
                        "No model is set up to judge, so findings other than spelling and plain style come to you. Those that you decide to FIX go to the coding agent.")
                : Stream.concat(Stream.of(cost), local.warnings().stream()).toList();
    }

    @Override
    public boolean takesWholeRound() {
        return true;
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return local.triage(brief, assignments, worktree);
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return local.recap(brief, rounds, signals, worktree);
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        Loop loop = loops.lock(brief.pullRequest());
        String barred = bar(loop, brief.pullRequest()).orElse(null);
        if (barred != null) {
            return local.fix(brief, assignments, failed, worktree).stream()
                    .map(result -> result.status() == FixResult.Status.BLOCKED
                            ? FixResult.blocked(result.findingId(), barred + " " + result.summary())
                            : result)
                    .toList();
        }
        // What the rules chose to fix comes with its edit, and is not worth a task.
        if (hasNoJudge()
                && assignments.stream()
                        .map(Assignment::finding)
                        .allMatch(finding -> !finding.isBy(Rail.PERSON) && local.canFix(finding))) {
            return local.fix(brief, assignments, failed, worktree);
        }
        var order = new Order(loop, brief, assignments, failed, worktree.capture());
        String work = workOf(order);
        Optional<List<FixResult>> results = apply(obtain(order, work), order, worktree);
        // Work that was paid for before the head moved is used if it still fits.
        if (results.isEmpty()) {
            results = apply(obtain(order, Names.again(work, order.tree())), order, worktree);
        }
        return results.orElseThrow(() -> new Failure("The coding agent's diff cannot be applied."));
    }

    /** A resume renews the tries, but a retry that was started before it is paid for and so is used first. */
    private String workOf(Order order) {
        String work = Names.work(order.assignments(), order.failed());
        String retry = Names.retry(work);
        return order.brief().retryReason() != null
                        || dispatcher.errands().asked(order.loop(), retry).isPresent()
                ? retry
                : work;
    }

    private record Order(
            Loop loop,
            Brief brief,
            List<Assignment> assignments,
            @Nullable FailedAttempt failed,
            TreeId tree) {
        String prompt(String work) {
            Map<String, Object> values = new HashMap<>(Prompts.fixValues(brief, assignments, failed));
            values.put("report", Names.reportFile(Names.branch(loop, work)));
            return Templates.render("prompts/coding-agent.md", values);
        }
    }

    /** Why the agent may not be given this pull request's code. */
    private static Optional<String> bar(Loop loop, PullRequest pullRequest) {
        if (pullRequest.fork()) {
            return Optional.of(
                    "The coding agent would need this fork's code on a branch of the repository, where workflows have secrets, so it was not asked.");
        }
        return loop.options().mode() == Mode.DRY_RUN
                ? Optional.of("A dry run writes nothing to GitHub, so the coding agent was not asked.")
                : Optional.empty();
    }

    /** Starts a task only if none was ever asked for. */
    private Outcome.Done obtain(Order order, String work) throws Failure {
        Errands errands = dispatcher.errands();
        String branch = errands.asked(order.loop(), work).map(Errand::branch).orElseGet(() -> start(order, work));
        Outcome outcome = await(branch, order.loop());
        errands.markUsed(branch, order.loop());
        if (outcome instanceof Outcome.Failed failed) {
            throw new Failure(failed.failure());
        }
        return (Outcome.Done) outcome;
    }

    private String start(Order order, String work) {
        String branch = Names.branch(order.loop(), work);
        try {
            dispatcher.start(order.loop(), order.brief().pullRequest(), work, order.tree(), order.prompt(work));
            return branch;
        } catch (Problem | GitHubException e) {
            follower.withdraw(branch);
            throw e;
        }
    }

    private Outcome await(String branch, Loop loop) {
        Supplier<Optional<Outcome>> stored =
                () -> dispatcher.errands().find(branch).map(Errand::outcome);
        while (stored.get().isEmpty()) {
            try {
                Thread.sleep(pollInterval.toMillis());
            } catch (InterruptedException e) {
                throw new CancellationException("Interrupted while waiting for the coding agent");
            }
            follower.advance(branch);
            checkStillWanted(loop);
        }
        return stored.get().orElseThrow();
    }

    /** A pause on another node interrupts nothing here, and this pass must not use up what the next run will want. */
    private void checkStillWanted(Loop loop) {
        if (loops.find(loop.id())
                .filter(now -> now.run() == loop.run() && now.status().state() == LoopState.ACTIVE)
                .isEmpty()) {
            throw new CancellationException("The loop was halted while it waited for the coding agent");
        }
    }

    /** Empty if the diff conflicts with the tree. */
    private Optional<List<FixResult>> apply(Outcome.Done done, Order order, Worktree worktree) {
        Mirror mirror = dispatcher.mirrors().of(order.brief().pullRequest().ref());
        worktree.restore(order.tree());
        Optional<TreeId> edited =
                done.patch().isEmpty() ? Optional.of(order.tree()) : worktree.apply(order.tree(), done.patch());
        return edited.map(tree -> new Edits(mirror, order.tree(), tree).about(order.assignments()))
                .map(evidence -> order.assignments().stream()
                        .map(assignment -> Attribution.of(assignment.finding().id(), done.report(), evidence))
                        .toList());
    }

    private boolean hasNoJudge() {
        return local.name().equals(RulesWorker.NAME);
    }
}
