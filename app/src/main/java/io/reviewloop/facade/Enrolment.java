package io.reviewloop.facade;

import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Views;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Actor;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Phase;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Status;
import io.reviewloop.model.Watch;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Gives a pull request its loop, whoever asks: a door, the start of the service, or a watch rule. */
@Component
public record Enrolment(Lookups lookups, Admission admission, Store store, Views views, Waker waker, Clock clock) {
    /** {@code ifEnded} says what becomes of a loop that the pull request had and that has ended. */
    LoopService.Registration enrol(String pasted, Loop.Options options, Actor actor, UnaryOperator<Loop> ifEnded) {
        return enrol(lookups.lookUp(pasted), options, actor, clock.instant(), ifEnded);
    }

    /** For one that has just been read. A new loop obeys the commands given since {@code asked}. */
    public LoopService.Registration enrol(
            PullRequest pullRequest, Loop.Options options, String actor, Instant asked, UnaryOperator<Loop> ifEnded) {
        return enrol(pullRequest, options, Actor.person(actor), asked, ifEnded);
    }

    private LoopService.Registration enrol(
            PullRequest pullRequest, Loop.Options options, Actor actor, Instant asked, UnaryOperator<Loop> ifEnded) {
        admission.admit(pullRequest, options);
        LoopService.Registration registration = store.inTransaction(() -> {
            var fresh = new Status(
                    LoopState.ACTIVE,
                    Phase.STARTING,
                    "Registered. Reading the pull request.",
                    0,
                    0,
                    null,
                    null,
                    Watch.NONE);
            Optional<Loop> created = store.loops().add(pullRequest, options, fresh, asked, clock.instant());
            Loop loop = created.orElseGet(() -> store.loops().lock(pullRequest));
            Loop running = loop.status().state().hasEnded() ? ifEnded.apply(loop) : loop;
            if (created.isPresent() || running.run() != loop.run()) {
                store.journal()
                        .add(
                                loop.id(),
                                Runs.startedBy(actor, "Registered %s.".formatted(loop.url()), running.options()));
            }
            return new LoopService.Registration(views.of(running), created.isPresent());
        });
        waker.wakeDue();
        return registration;
    }
}
