package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.LoopSearchStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Registers, pauses, stops, resumes and lists loops. A caller's mistake is reported as a {@link Problem}. */
@Service
public record LoopService(
        LoopRegistrar registrar,
        PullRequestLookup lookups,
        LoopDatabase database,
        LoopViewFactory views,
        PassScheduler scheduler,
        LoopLifecycle lifecycle,
        Clock clock,
        LoopAuthorizer authorizer,
        LoopSearchStore search,
        GitHubClientRegistry githubs,
        Worker worker) {
    /** {@code created} is false if the pull request already had a loop. */
    public record Registration(LoopView loop, boolean created) {}

    /**
     * If the pull request's loop has ended, it restarts with the requested options. Any other existing loop is
     * unchanged. An existing loop that was given no mode has a warning that says which one it kept.
     */
    public Registration register(Requester requester, String pullRequestText, LoopRequest request) {
        requester.require(
                Permission.WRITE,
                PullRequestRef.parse(pullRequestText, githubs.host().web()).repository());
        Registration registration = registrar.register(
                lookups.lookUp(pullRequestText),
                request.forNewLoop(),
                requester.asActor(),
                clock.instant(),
                ended -> lifecycle.start(ended, request.forRestartOf(ended), "Started again."));
        if (registration.created() || request.mode() != null) {
            return registration;
        }
        String keptMode =
                "The loop stays in %s. To change that, stop it and register the pull request again with another `mode`, or with `--mode` on the command line."
                        .formatted(registration.loop().mode().words());
        return new Registration(registration.loop().withWarning(keptMode), false);
    }

    /**
     * Like {@link #register}, for a form, but fails if an existing loop has a different mode or does not follow as
     * requested. Someone who asked for a dry run must not mistake a loop that pushes for one.
     */
    public Registration start(Requester requester, String pullRequestText, LoopRequest request) {
        Registration registration = register(requester, pullRequestText, request);
        LoopView loop = registration.loop();
        if (request.mode() != null && loop.mode() != request.mode()) {
            throw Problem.conflict(
                    "That pull request has a loop already, which continues in %s. To change the mode, stop the loop and start it again."
                            .formatted(loop.mode().words()));
        }
        if (request.follow() && !loop.follow()) {
            throw Problem.conflict(
                    "That pull request has a loop already, which does not follow it. To change that, stop the loop and start it here again.");
        }
        return registration;
    }

    public LoopView restart(Requester requester, long id, Mode mode) {
        Loop loop = authorizer.requireWrite(requester, id);
        Loop.Options old = loop.options();
        var request = new LoopRequest(mode, old.singleIteration(), old.effort(), old.follow(), old.allowConfidential());
        return start(requester, loop.url(), request).loop();
    }

    /** Every start of the service names the pull request again, so its loop keeps its options, or stays stopped. */
    public LoopView registerAtStart(String pullRequestText) {
        // Only the smoke run shows whether there is a model, and the log must say so before a review is bought.
        worker.prepare();
        return registrar
                .register(
                        lookups.lookUp(pullRequestText),
                        Loop.Options.of(Mode.AUTO),
                        Actor.person("whoever started the service"),
                        clock.instant(),
                        ended -> ended.status().state() == LoopState.STOPPED
                                ? ended
                                : lifecycle.start(ended, ended.options(), "Started again."))
                .loop();
    }

    public LoopView pause(Requester requester, long id) {
        return pauseOrStop(
                requester,
                id,
                LoopState.PAUSED,
                new Cause.Paused(requester.asActor().publicName()));
    }

    public LoopView stop(Requester requester, long id) {
        return pauseOrStop(
                requester,
                id,
                LoopState.STOPPED,
                new Cause.Stopped(requester.asActor().publicName()));
    }

    private LoopView pauseOrStop(Requester requester, long id, LoopState state, Cause cause) {
        authorizer.requireWrite(requester, id);
        return database.inTransaction(
                () -> views.of(lifecycle.pauseOrStop(lifecycle.lock(id), state, cause, requester.asActor())));
    }

    public LoopView resume(Requester requester, long id) {
        authorizer.requireWrite(requester, id);
        Loop resumed = database.inTransaction(() -> lifecycle.resume(
                lifecycle.lock(id),
                "Resumed by %s.".formatted(requester.asActor().publicName()),
                requester.asActor(),
                clock.instant()));
        scheduler.wakeDue();
        return views.of(resumed);
    }

    public LoopView get(Requester requester, long id) {
        return views.of(authorizer.requireRead(requester, id));
    }

    public List<LoopView> list(
            Requester requester, @Nullable LoopState state, @Nullable String repository, long afterId, int limit) {
        return views.ofAll(
                search.list(requester.readable(), state, RepositoryName.asFilter(repository), afterId, limit));
    }

    public List<FindingView> findings(Requester requester, long id, long afterId, int limit) {
        return database.findings().list(authorizer.requireRead(requester, id).id(), afterId, limit).stream()
                .map(FindingView::of)
                .toList();
    }

    public List<Round> rounds(Requester requester, long id, long afterRound, int limit) {
        return database.load(authorizer.requireRead(requester, id)).rounds().stream()
                .filter(round -> round.round() > afterRound)
                .limit(limit)
                .toList();
    }

    public List<Recap> recaps(Requester requester, long id, long afterRound, int limit) {
        return database
                .recaps()
                .findByLoop(authorizer.requireRead(requester, id).id())
                .stream()
                .filter(recap -> recap.round() > afterRound)
                .limit(limit)
                .toList();
    }
}
