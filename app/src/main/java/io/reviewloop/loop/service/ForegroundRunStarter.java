package io.reviewloop.loop.service;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusCommentSource;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.loop.rules.CarriedStateRules;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.loop.steps.CommitStatusPublisher;
import io.reviewloop.loop.steps.LeaseGate;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.RunLease;
import io.reviewloop.loop.steps.RunSession;
import io.reviewloop.loop.steps.StatusCommentUpdater;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Starts the loop of a {@code reviewloop run}, from the state that the status comment carries. */
@Component
public record ForegroundRunStarter(
        PullRequestLookup lookups,
        LoopRegistrar registrar,
        LeaseGate leases,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        StatusCommentUpdater statusComment,
        CommitStatusPublisher commitStatus,
        GitHubClientRegistry githubs,
        Worker worker,
        WorkerSettings workerSettings,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {

    /**
     * What a run is asked to do.
     *
     * @param holder this run's name in its lease
     * @param deadHolders the names of runs that are known to have been killed
     */
    public record Request(
            String pullRequest,
            LoopRequest options,
            boolean renew,
            boolean refuseForks,
            String holder,
            Set<String> deadHolders) {}

    public sealed interface Result {
        record Started(ForegroundRun run) implements Result {}

        record Refused(LeaseRules.Refusal refusal, String url) implements Result {}
    }

    /** Calls {@code confirm} once the worker is known, and before anything is bought. It may throw to call the run off. */
    public Result start(Request request, Runnable confirm) {
        requireNoServiceNeeded(workerSettings.kind());
        PullRequest pullRequest = lookups.lookUp(request.pullRequest());
        if (request.refuseForks() && pullRequest.fork()) {
            throw Problem.invalid("%s is from a fork, and this run refuses forks.".formatted(pullRequest.ref()));
        }
        Loop.Options options = request.options().forNewLoop();
        String login = lookups.read(pullRequest.ref(), GitHubClient::registerLogin);
        if (options.mode() == Mode.DRY_RUN) {
            return register(pullRequest, options, clock.instant(), null, confirm);
        }
        requireOwnAccount(login);
        GitHubClient github = githubs.clientFor(pullRequest.ref());
        Snapshot snapshot = lookups.read(pullRequest.ref(), client -> client.snapshot(pullRequest.id()));
        StatusCommentSource comment = snapshot.statusSource();
        CarriedState carried = CarriedStateCodec.decode(comment.trailer()).orElse(null);
        Optional<LeaseRules.Refusal> refusal = LeaseRules.findOtherWorker(
                        comment, carried, request.deadHolders(), clock.instant())
                .or(() -> request.renew()
                        ? Optional.empty()
                        : LeaseRules.findEarlierStop(comment, carried, snapshot.head(), snapshot.commands()));
        // Registering a closed pull request gives the better message.
        if (refusal.isPresent() && pullRequest.isOpen()) {
            return new Result.Refused(
                    refusal.get(), requireNonNull(snapshot.statusComment()).url());
        }
        CarriedState found = carried != null ? carried : CarriedStateRules.estimate(snapshot, clock.instant());
        CarriedState earlier = request.renew() ? found.renewed() : found;
        var lease = new RunLease(
                request.holder(),
                github,
                snapshot,
                earlier,
                limits.get().backoff().after(1),
                clock);
        var session = new RunSession(lease, earlier, request.renew(), database, limits.get(), clock);
        leases.add(pullRequest.id(), session);
        // Reviews and slash commands that came after the last run belong to this one.
        return register(pullRequest, options, earlier.seenUntil(), session, confirm);
    }

    /** Neither of these workers can be a fallback. */
    static void requireNoServiceNeeded(WorkerSettings.Kind worker) {
        String remedy = " Choose another reviewloop.worker.kind, or use `reviewloop serve`.";
        if (worker == WorkerSettings.Kind.EXTERNAL) {
            throw Problem.invalid(
                    "The external worker leaves its tasks in a service's API, which a run does not offer." + remedy);
        }
        if (worker == WorkerSettings.Kind.CODING_AGENT) {
            throw Problem.invalid(
                    "A task of the coding-agent worker goes on after a run has ended, and the next run would pay for it again."
                            + remedy);
        }
    }

    /** An App's installation token looks like a job's token, so only the account tells them apart. */
    private static void requireOwnAccount(String login) {
        if (login.equals("github-actions[bot]")) {
            throw Problem.invalid(
                    "This is the token of a GitHub Actions job, and a push made with it starts no checks. Use a user's or a GitHub App's token.");
        }
    }

    private Result register(
            PullRequest pullRequest,
            Loop.Options options,
            Instant since,
            @Nullable RunSession session,
            Runnable confirm) {
        // Only the smoke run shows whether there is a model.
        worker.prepare();
        confirm.run();
        long loopId = registrar
                .register(pullRequest, options, Actor.person("whoever started the run"), since, ended -> ended)
                .loop()
                .id();
        return new Result.Started(new ForegroundRun(loopId, session, database, lifecycle, statusComment, commitStatus));
    }
}
