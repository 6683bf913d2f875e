package io.reviewloop.loop.service;

import io.reviewloop.github.PullRequest;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.LoopDatabase;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Creates or restarts the loop of a pull request, for an entry point, the service's start-up or a watch rule. */
@Component
public record LoopRegistrar(
        LoopAdmissionCheck admission,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        LoopViewFactory views,
        PassScheduler scheduler,
        Clock clock) {

    /**
     * Registers a pull request that has just been read from GitHub. A new loop handles the slash commands written since
     * {@code requestedAt}. {@code ifEnded} is applied to an existing loop that has ended.
     */
    public LoopService.Registration register(
            PullRequest pullRequest,
            Loop.Options options,
            Actor actor,
            Instant requestedAt,
            UnaryOperator<Loop> ifEnded) {
        admission.requireAdmissible(pullRequest, options);
        LoopService.Registration registration = database.inTransaction(() -> {
            var initialStatus = new LoopStatus(
                    LoopState.ACTIVE,
                    Phase.STARTING,
                    new Cause.Working("Started. Reading the pull request."),
                    0,
                    0,
                    null,
                    null,
                    MonitoringMode.NONE);
            Optional<Loop> created =
                    database.loops().add(pullRequest, options, initialStatus, requestedAt, clock.instant());
            Loop loop = created.orElseGet(() -> database.loops().lock(pullRequest));
            Loop running = loop.status().state().hasEnded() ? ifEnded.apply(loop) : loop;
            if (created.isPresent() || running.run() != loop.run()) {
                database.audit(
                        loop.id(),
                        LoopLifecycle.startedBy(actor, "Registered %s.".formatted(loop.url()), running.options()));
            }
            return new LoopService.Registration(views.of(lifecycle.pauseIfAllPaused(running)), created.isPresent());
        });
        scheduler.wakeDue();
        return registration;
    }
}
