package io.reviewloop.rules.simulation;

import io.reviewloop.loop.FailedPasses;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.rules.WorkerTries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A worker that has outages and gives unusable answers. Its tasks are tried as {@code WorkerTasks} tries them. */
final class Worker {
    private final World world;
    private final Dice dice;
    private final boolean unreliable;
    private Instant downUntil = Instant.MIN;

    Worker(World world, Dice dice) {
        this.world = world;
        this.dice = dice;
        this.unreliable = dice.percent(25);
    }

    /** Returns if the task gets its answer, and otherwise ends the pass. */
    void run(String task, Trouble ifUnavailable, Books books, Witness witness) {
        List<WorkerFailure> failures =
                books.workerFailures.computeIfAbsent(books.run + " " + task, key -> new ArrayList<>());
        new WorkerTries(failures).paidTriesUsedUp("The worker").ifPresent(reason -> {
            world.met.add(Trouble.ANSWER_UNUSABLE_TWICE);
            throw FailedPasses.outOfTries(reason);
        });
        if (unreliable && !world.now.isBefore(downUntil) && dice.percent(25)) {
            downUntil = world.now.plusSeconds(dice.oneOf(List.of(10, 10, 300, 7200)));
        }
        if (world.now.isBefore(downUntil)) {
            world.met.add(ifUnavailable);
            witness.workerIsDown();
            failures.add(new WorkerFailure(WorkerFailure.Kind.OUTAGE, "It answered 429.", ""));
            new WorkerTries(failures).waitedLongEnough().ifPresent(reason -> {
                world.met.add(Trouble.WORKER_UNAVAILABLE_TOO_LONG);
                throw FailedPasses.outOfTries(reason);
            });
            throw FailedPasses.workerUnavailable();
        }
        Witness.never(
                failures.stream().filter(failure -> !failure.isUnavailable()).count() > 1, "a third paid try");
        if (unreliable && dice.percent(15)) {
            world.met.add(Trouble.ANSWER_UNUSABLE);
            failures.add(new WorkerFailure(WorkerFailure.Kind.UNUSABLE, "It timed out.", ""));
            run(task, ifUnavailable, books, witness);
        } else if (witness.workerAnswered()) {
            world.met.add(Trouble.WORKER_BACK);
        }
    }
}
