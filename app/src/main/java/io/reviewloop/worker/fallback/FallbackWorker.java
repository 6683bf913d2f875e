package io.reviewloop.worker.fallback;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Attribution;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.git.Worktree;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each task to the first of its workers that is available. The first worker passes a task on only in an outage,
 * because a fallback would hide a fault in its set-up, and would pay twice for an unusable answer.
 */
public final class FallbackWorker implements Worker {
    private static final Logger log = LoggerFactory.getLogger(FallbackWorker.class);

    private record Member(Worker worker, boolean isFallback, WorkerAvailability availability) {
        /** A fallback that has no login must not keep the task from the next one. */
        boolean isUnavailableAfter(WorkerFailure failure) {
            return isFallback ? failure.isUnavailable() : failure.kind() == WorkerFailure.Kind.OUTAGE;
        }
    }

    private final Worker first;
    private final List<Member> members;

    public FallbackWorker(Worker first, List<Worker> fallbacks, Clock clock) {
        this.first = first;
        this.members = Stream.concat(
                        Stream.of(new Member(first, false, new WorkerAvailability(clock))),
                        fallbacks.stream().map(worker -> new Member(worker, true, new WorkerAvailability(clock))))
                .toList();
    }

    /** A fallback is prepared by its first task, so that one that is never needed costs no smoke run. */
    @Override
    public void prepare() {
        first.prepare();
    }

    /** The name stays the same during an outage, because a round's saved edits are stored under it. */
    @Override
    public String name() {
        return first.name();
    }

    @Override
    public List<String> names() {
        return members.stream().map(member -> member.worker().name()).toList();
    }

    /** The rules worker's own warning is left out, because it says that no model is set up. */
    @Override
    public List<String> warnings() {
        return Stream.concat(
                        members.stream().flatMap(member -> outageWarning(member).stream()),
                        members.stream()
                                .map(Member::worker)
                                .filter(Worker::hasModel)
                                .flatMap(worker -> worker.warnings().stream()))
                .toList();
    }

    private Optional<String> outageWarning(Member member) {
        if (members.get(0).availability().outage().isEmpty()) {
            return Optional.empty();
        }
        String substitute = members.stream()
                .filter(other -> other.availability().outage().isEmpty())
                .findFirst()
                .map(other ->
                        ", so tasks go to the fallback worker " + other.worker().name())
                .orElse("");
        return member.availability()
                .outage()
                .map(outage -> "The %s worker has been unavailable since %s%s. %s It is tried again after %s."
                        .formatted(
                                member.worker().name(),
                                TextFormat.time(outage.since()),
                                substitute,
                                outage.reason(),
                                TextFormat.time(outage.retryAt())));
    }

    @Override
    public Optional<String> rejectionReason(PullRequest pullRequest) {
        return first.rejectionReason(pullRequest);
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext context, List<Assignment> assignments, Worktree worktree) {
        return run(context, worktree, worker -> worker.triage(context, assignments, worktree));
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext context, List<Assignment> assignments, Worktree worktree) {
        return run(context, worktree, worker -> worker.secondOpinion(context, assignments, worktree));
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext context, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        return run(context, worktree, worker -> worker.fix(context, assignments, failed, worktree));
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext context, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return run(context, worktree, worker -> worker.recap(context, rounds, signals, worktree));
    }

    private <T> WorkerResult<T> run(TaskContext context, Worktree worktree, Function<Worker, WorkerResult<T>> call) {
        var task = new Task<>(context, worktree, call);
        List<Member> skipped = new ArrayList<>();
        for (Member member : members) {
            if (member.isFallback()
                    && member.worker().rejectionReason(context.pullRequest()).isPresent()) {
                continue;
            }
            WorkerAvailability.Turn turn = member.availability().takeTurn();
            if (turn == WorkerAvailability.Turn.SKIP) {
                skipped.add(member);
                continue;
            }
            try {
                Optional<WorkerResult<T>> result = task.giveTo(member);
                if (result.isPresent()) {
                    return result.get();
                }
            } finally {
                if (turn == WorkerAvailability.Turn.RETRY) {
                    member.availability().endRetry();
                }
            }
        }
        // The loop counts a failure as a try, so none is reported before every worker has been asked.
        for (Member member : skipped) {
            Optional<WorkerResult<T>> result = task.giveTo(member);
            if (result.isPresent()) {
                return result.get();
            }
        }
        return new WorkerResult.Failed<>(task.failureOfAll());
    }

    /** One task on its way through the workers. */
    private final class Task<T> {
        private final TaskContext context;
        private final Worktree worktree;
        private final TreeId originalTree;
        private final Function<Worker, WorkerResult<T>> call;
        private final Map<Member, WorkerFailure> failures = new HashMap<>();

        Task(TaskContext context, Worktree worktree, Function<Worker, WorkerResult<T>> call) {
            this.context = context;
            this.worktree = worktree;
            this.originalTree = worktree.captureTree();
            this.call = call;
        }

        /** Returns empty if the worker is unavailable. Its edits are then discarded. */
        Optional<WorkerResult<T>> giveTo(Member member) {
            String name = member.worker().name();
            context.spend().attributeTo(name);
            WorkerResult<T> result = resultOf(member);
            WorkerFailure failure = result instanceof WorkerResult.Failed<T> failed ? failed.failure() : null;
            if (failure != null && member.isUnavailableAfter(failure)) {
                failures.put(member, failure);
                if (member.availability().markUnavailable(failure.reason())) {
                    log.warn("The {} worker is unavailable, so tasks go to the next one. {}", name, failure.reason());
                }
                worktree.restore(originalTree);
                return Optional.empty();
            }
            // A run that a spend cap has stopped says nothing about the provider.
            boolean wasStopped = failure != null && failure.kind() == WorkerFailure.Kind.NOT_REPEATABLE;
            if (!wasStopped && member.availability().markAvailable()) {
                log.info("The outage of the {} worker is over.", name);
            }
            return Optional.of(
                    result instanceof WorkerResult.Answered<T> answered
                            ? new WorkerResult.Answered<>(answered.answer(), attribution(member, answered.madeBy()))
                            : result);
        }

        /** A CLI that fails its smoke run hands the loop off. A fallback must leave the task to the other workers. */
        private WorkerResult<T> resultOf(Member member) {
            try {
                return call.apply(member.worker());
            } catch (Problem e) {
                if (!member.isFallback() || e.kind() != Problem.Kind.UPSTREAM) {
                    throw e;
                }
                return new WorkerResult.Failed<>(
                        new WorkerFailure(WorkerFailure.Kind.NOT_SET_UP, String.valueOf(e.getMessage()), ""));
            }
        }

        WorkerFailure failureOfAll() {
            List<String> reasons = new ArrayList<>();
            List<String> outputs = new ArrayList<>();
            for (Member member : members) {
                WorkerFailure failure = failures.get(member);
                if (failure != null) {
                    String name = member.worker().name();
                    reasons.add(
                            member.isFallback()
                                    ? "The fallback worker %s is unavailable too. %s".formatted(name, failure.reason())
                                    : failure.reason());
                    if (!failure.output().isBlank()) {
                        outputs.add(name + ": " + failure.output());
                    }
                }
            }
            return new WorkerFailure(WorkerFailure.Kind.OUTAGE, String.join(" ", reasons), String.join("\n", outputs));
        }
    }

    private static Attribution attribution(Member member, @Nullable Attribution own) {
        return new Attribution(member.worker().name(), own == null ? null : own.model(), member.isFallback());
    }
}
