package io.reviewloop.agent;

import io.reviewloop.github.AgentTask;
import io.reviewloop.github.AgentTasks;
import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Errand;
import io.reviewloop.ledger.Errand.Outcome;
import io.reviewloop.ledger.Errands;
import io.reviewloop.model.Prose;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.model.WorkerFailure.Kind;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Scratch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes an errand as far as it will go just now: finds its task, stores the outcome, and then removes its branches. It
 * needs only the record, so a pass that waits and the {@link Sweeper} can take over from each other.
 */
public final class Follower {
    private static final Logger log = LoggerFactory.getLogger(Follower.class);

    /** How long a task whose start went unanswered may take to show. */
    private static final Duration READ_BACK = Duration.ofMinutes(10);
    /** How far our clock may be ahead of GitHub's. */
    private static final Duration SKEW = Duration.ofMinutes(10);
    /** Longer than the push of a scratch branch can take. */
    private static final Duration STARTING = Duration.ofMinutes(15);
    /** A task cannot be stopped, so one that we gave up on is watched for this long after its deadline. */
    private static final Duration STRAGGLING = Duration.ofHours(6);

    private final AgentTasks tasks;
    private final Errands errands;
    private final Mirrors mirrors;
    private final Duration timeout;
    private final Clock clock;
    private final Set<String> inHand = ConcurrentHashMap.newKeySet();

    public Follower(AgentTasks tasks, Errands errands, Mirrors mirrors, Duration timeout, Clock clock) {
        this.tasks = tasks;
        this.errands = errands;
        this.mirrors = mirrors;
        this.timeout = timeout;
        this.clock = clock;
    }

    /** Does nothing while another thread is at it. */
    void advance(String branch) {
        if (!inHand.add(branch)) {
            return;
        }
        try {
            errands.find(branch).ifPresent(this::advance);
        } finally {
            inHand.remove(branch);
        }
    }

    /** Removes what there is of an errand that never got as far as a task. */
    void withdraw(String branch) {
        errands.find(branch)
                .filter(errand -> errand.askedAt() == null)
                .ifPresent(errand -> tidy(errand, () -> {
                    remove(errand, branch);
                    errands.forgetIfUnasked(branch);
                }));
    }

    private void advance(Errand errand) {
        if (errand.askedAt() == null) {
            if (hasPassed(errand.plannedAt(), STARTING)) {
                withdraw(errand.branch());
            }
            return;
        }
        Instant asked = errand.askedAt();
        AgentTask task = taskOf(errand, asked).orElse(null);
        if (errand.outcome() == null) {
            Outcome outcome = outcomeOf(errand, task, asked).orElse(null);
            if (outcome == null) {
                return;
            }
            errands.end(errand.branch(), outcome);
        }
        tidy(errand, () -> removeBranches(errand, task));
    }

    private Optional<AgentTask> taskOf(Errand errand, Instant asked) {
        try {
            if (errand.taskId() != null) {
                return Optional.of(tasks.get(errand.ref(), errand.taskId()));
            }
            Optional<AgentTask> found = tasks.find(errand.ref(), errand.branch(), asked.minus(SKEW));
            found.ifPresent(task -> errands.setTask(errand.branch(), task.id()));
            return found;
        } catch (GitHubException e) {
            // A task that we may no longer read must not keep the scratch branch for ever.
            if (e.isRefusal() && hasPassed(asked, timeout)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** What the task has come to counts before the deadline does, since the service may have been down meanwhile. */
    private Optional<Outcome> outcomeOf(Errand errand, @Nullable AgentTask task, Instant asked) {
        Optional<Outcome> outcome = task == null ? Optional.empty() : ending(errand, task);
        if (outcome.isPresent()) {
            return outcome;
        }
        if (task == null && errand.taskId() == null && hasPassed(asked, READ_BACK)) {
            return failed(
                    Kind.NOT_REPEATABLE,
                    "GitHub did not answer when the coding agent's task was started, and shows no such task. It is not started again unasked, as it could be paid for twice.");
        }
        return hasPassed(asked, timeout)
                ? failed("The coding agent took longer than %s (reviewloop.coding-agent.timeout)."
                        .formatted(Prose.duration(timeout)))
                : Optional.empty();
    }

    private Optional<Outcome> ending(Errand errand, AgentTask task) {
        return switch (task.state()) {
            case WORKING -> Optional.empty();
            // GitHub does not say whether an idle agent is done. The report is the last thing that it is asked for.
            case IDLE ->
                collect(errand, task)
                        .filter(found -> found instanceof Outcome.Done done
                                && !done.report().isEmpty());
            case COMPLETED ->
                collect(errand, task).or(() -> failed("The coding agent finished, but left no branch of its own."));
            case WAITING_FOR_USER ->
                failed("The coding agent stopped to ask a question, and nobody is there to answer.");
            case TIMED_OUT -> failed("GitHub ended the coding agent's task for taking too long.");
            case CANCELLED -> failed(Kind.NOT_REPEATABLE, "The coding agent's task was cancelled on GitHub.");
            case FAILED ->
                Optional.of(new Outcome.Failed(
                        new WorkerFailure(Kind.UNUSABLE, "The coding agent's task failed.", task.error())));
        };
    }

    private Optional<Outcome> collect(Errand errand, AgentTask task) {
        Scratch scratch = scratch(errand);
        String reportFile = Names.reportFile(errand.branch());
        return branchOf(errand, task).flatMap(scratch::tipOf).map(tip -> {
            try {
                return new Outcome.Done(
                        scratch.changesUpTo(tip, reportFile), Edits.text(scratch.mirror(), tip, reportFile));
            } catch (GitException e) {
                return new Outcome.Failed(new WorkerFailure(
                        Kind.UNUSABLE, "The coding agent's work cannot be read. " + e.getMessage(), ""));
            }
        });
    }

    private void removeBranches(Errand errand, @Nullable AgentTask task) {
        remove(errand, errand.branch());
        branchOf(errand, task).ifPresent(branch -> remove(errand, branch));
        if ((task != null && task.state().isFinal()) || isLongOver(errand)) {
            errands.close(errand.branch());
        }
    }

    private void remove(Errand errand, String branch) {
        if (scratch(errand).remove(branch)) {
            errands.noteWrite(errand.branch(), "Deletion of the branch %s: done.".formatted(branch));
        }
    }

    /** A branch that stays must not cost the fixes. The sweeper tries again. */
    private void tidy(Errand errand, Runnable removal) {
        try {
            removal.run();
        } catch (GitException e) {
            if (e.kind() != GitException.Kind.UNREACHABLE && isLongOver(errand)) {
                log.warn(
                        "{}: delete {} and the agent's branch from it by hand. {}",
                        errand.ref(),
                        errand.branch(),
                        e.getMessage());
                errands.close(errand.branch());
            } else {
                log.debug("{}: {} stays for now. {}", errand.ref(), errand.branch(), e.getMessage());
            }
        }
    }

    private static Optional<String> branchOf(Errand errand, @Nullable AgentTask task) {
        return Optional.ofNullable(task).map(AgentTask::branch).filter(branch -> !branch.equals(errand.headBranch()));
    }

    private Scratch scratch(Errand errand) {
        return new Scratch(mirrors.of(errand.ref()), errand.branch(), errand.start());
    }

    private boolean isLongOver(Errand errand) {
        return hasPassed(errand.plannedAt(), timeout.plus(STRAGGLING));
    }

    private boolean hasPassed(Instant since, Duration time) {
        return !clock.instant().isBefore(since.plus(time));
    }

    private static Optional<Outcome> failed(String why) {
        return failed(Kind.UNUSABLE, why);
    }

    private static Optional<Outcome> failed(Kind kind, String why) {
        return Optional.of(new Outcome.Failed(new WorkerFailure(kind, why, "")));
    }
}
