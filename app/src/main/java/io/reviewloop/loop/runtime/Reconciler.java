package io.reviewloop.loop.runtime;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubClient.SnapshotResult;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.precedent.PrecedentRecorder;
import io.reviewloop.loop.repository.BaseBranchLoader;
import io.reviewloop.loop.rules.AuthorCheckRules;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.rules.SnapshotObserver;
import io.reviewloop.loop.steps.CommitStatusPublisher;
import io.reviewloop.loop.steps.LeaseGate;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.LoopStatusRecorder;
import io.reviewloop.loop.steps.ProposalRecorder;
import io.reviewloop.loop.steps.StatusCommentUpdater;
import io.reviewloop.loop.steps.StepContext;
import io.reviewloop.loop.steps.StepDispatcher;
import io.reviewloop.loop.steps.WorkSlotLimiter;
import io.reviewloop.loop.steps.WorkerStepRunner;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.ServicePauseStore;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Observes, decides, acts and records, until the loop has to wait or ends. */
@Component
record Reconciler(
        GitHubClientRegistry githubs,
        LoopDatabase database,
        BaseBranchLoader branchLoader,
        StepDispatcher steps,

        WorkerStepRunner workerSteps,
        LoopLifecycle lifecycle,
        ServicePauseStore pauses,
        LoopStatusRecorder statusRecorder,
        StatusCommentUpdater statusComment,
        CommitStatusPublisher commitStatus,
        ProposalRecorder proposals,
        PrecedentRecorder precedents,
        LeaseGate leases,
        WorkSlotLimiter slots,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    /** Far more steps than any pull request needs. Only a step that makes no progress reaches this limit. */
    private static final int MAX_STEPS = 1000;

    private static final Duration MAX_SNAPSHOT_AGE = Duration.ofSeconds(5);

    /** Returns the wait that kept the last step from running or finishing, if there is one. */
    Optional<Step.Wait> reconcile(Loop loop) {
        BaseBranchLoader.BaseBranch base = null;
        PullRequest basedOn = null;
        boolean hasConverged = false;
        for (int count = 0; count < MAX_STEPS; count++) {
            slots.checkNotStopping();
            Instant taken = clock.instant();
            SnapshotResult snapshotResult = githubs.clientFor(loop.ref()).takeSnapshot(loop.nodeId());
            database.scheduleStore()
                    .recordSnapshot(
                            loop.id(),
                            snapshotResult.fingerprint(),
                            snapshotResult.points() + pointsForBots(loop),
                            snapshotResult.activity(),
                            taken);
            Snapshot snapshot = snapshotResult.snapshot();
            Optional<Step.Wait> leased = leases.afterSnapshot(loop, snapshot);
            if (leased.isPresent()) {
                statusRecorder.recordEndOfPass(database.reload(loop), leased.get());
                return leased;
            }
            // The base branch of a closed pull request may be deleted, and its settings no longer matter.
            PullRequest pullRequest = snapshot.pullRequest();
            if (pullRequest.isOpen() && (basedOn == null || !basedOn.hasBaseOf(pullRequest))) {
                basedOn = pullRequest;
                base = branchLoader.load(pullRequest, snapshot.baseTip());
                // A first fetch can take minutes, after which the snapshot is too old to trust.
                if (clock.instant().isAfter(taken.plus(MAX_SNAPSHOT_AGE))) {
                    continue;
                }
            }
            var configured = base == null
                    ? new LoopPolicy(
                            limits.get(),
                            RepositorySettings.DEFAULTS,
                            LoopPolicy.Builds.LOCAL,
                            commitStatus.isEnabled())
                    : new LoopPolicy(limits.get(), base.rules(), base.builds(), commitStatus.isEnabled());
            LoopPolicy policy = configured.withEarlier(leases.earlierState(loop));
            Instant now = clock.instant();
            StoredLoop known = database.reload(loop);
            snapshot = forReviewers(
                    snapshot, known.loop(), base == null ? known.loop().reviewerRoles() : policy.reviewers());
            // A loop can become active by itself after all were paused, for example when it follows a new push.
            if (known.loop().status().state().isRunning() && pauses.isPaused() && pauseWithAll(known.loop())) {
                return Optional.empty();
            }
            var unseen = database.intents().findUnseenSince(loop.id(), ReadLagRules.lagHorizon(taken, limits.get()));
            ReadLagRules.Result lag = ReadLagRules.check(unseen, snapshot, known, policy, now);
            if (!lag.seen().isEmpty()) {
                database.intents().markSeen(lag.seen());
            }
            if (lag.pause().isPresent()) {
                statusRecorder.recordEndOfPass(known, lag.pause().get());
                return lag.pause();
            }
            if (AuthorCheckRules.needsBaseChecks(snapshot, known, policy)) {
                snapshot = snapshot.withBaseChecks(githubs.clientFor(loop.ref()).readBaseChecks(loop.nodeId()));
            }
            StoredLoop stored = observe(withSettledCommands(known, snapshot), snapshot, policy, now);
            Step step = leases.decide(snapshot, stored, policy, now);
            Optional<Step.Wait> wait = Optional.empty();
            if (step.requiresCurrentHead()) {
                CommitId tip = new StepContext(snapshot, stored, requireNonNull(base))
                        .branch()
                        .fetch();
                wait = ReadLagRules.checkHead(tip, snapshot.head(), stored.loop(), limits.get(), clock.instant());
            }
            if (wait.isEmpty()) {
                wait = workerSteps.waitInsteadOf(step, snapshot, loop);
            }
            // After a restore the loop may catch up with GitHub, but somebody may have stopped it since the backup.
            if (step.startsWork() && database.loops().runPredatesRestore(loop.id())) {
                step = new Step.HandOff(new Cause.RestoredFromBackup());
            }
            if (wait.isEmpty()) {
                wait = commitStatus.publish(step, snapshot, stored, policy);
            }
            if (wait.isEmpty()) {
                wait = step instanceof Step.EndOfPass end
                        ? endPass(end, snapshot, stored, base)
                        : execute((Step.Executable) step, new StepContext(snapshot, stored, requireNonNull(base)));
            }
            wait.ifPresent(found -> statusRecorder.recordEndOfPass(database.reload(loop), found));
            // A success is published only for a stored proof, and from a fresh snapshot.
            if (wait.isEmpty() && step instanceof Step.Converge && policy.publishesCommitStatus() && !hasConverged) {
                hasConverged = true;
                continue;
            }
            if (wait.isPresent() || step instanceof Step.EndOfPass) {
                return wait;
            }
        }
        throw new HandOffException(new Cause.NoProgress(MAX_STEPS));
    }

    private static int pointsForBots(Loop loop) {
        return awaitsBots(loop, loop.reviewerRoles()) ? 1 : 0;
    }

    private static boolean awaitsBots(Loop loop, ReviewerRoles roles) {
        return loop.status().state().isRunning() && !roles.awaitedBots().isEmpty();
    }

    /** Only a running loop that waits for a bot other than Copilot pays for a second query. */
    private Snapshot forReviewers(Snapshot snapshot, Loop loop, ReviewerRoles roles) {

        return snapshot.forReviewers(
                roles,
                awaitsBots(loop, roles)
                        ? githubs.clientFor(loop.ref()).readBotSignals(snapshot, roles)
                        : BotSignals.NONE);
    }

    private boolean pauseWithAll(Loop loop) {
        return !database.callFenced(loop, () -> lifecycle.pauseIfAllPaused(loop))
                .equals(loop);
    }

    private Optional<Step.Wait> execute(Step.Executable step, StepContext context) {
        statusRecorder.recordStepStarted(context.stored(), step);
        Optional<Step.Wait> wait = steps.execute(step, context);
        if (wait.isEmpty()) {
            statusRecorder.recordStepSucceeded(context.stored().loop());
        }
        return wait;
    }

    /** The pass ends with this step only once the status comment shows it. */
    private Optional<Step.Wait> endPass(
            Step.EndOfPass step, Snapshot snapshot, StoredLoop stored, BaseBranchLoader.@Nullable BaseBranch base) {
        if (step instanceof Step.HandOff handOff) {
            return statusRecorder.handOff(handOff, stored.loop(), stored, snapshot);
        }
        Optional<Step.Wait> wait = statusComment.update(snapshot, stored, step);
        if (wait.isEmpty()) {
            if (step instanceof Step.Propose propose) {
                proposals.record(new StepContext(snapshot, stored, requireNonNull(base)), propose);
            }
            statusRecorder.recordEndOfPass(stored, step);
        }
        return wait;
    }

    private StoredLoop withSettledCommands(StoredLoop stored, Snapshot snapshot) {
        List<LoopEvent> events = leases.findSettledCommands(snapshot, stored);
        return events.isEmpty() ? stored : database.recordAndReload(stored.loop(), events);
    }

    private StoredLoop observe(StoredLoop stored, Snapshot snapshot, LoopPolicy policy, Instant now) {
        List<LoopEvent> observations = SnapshotObserver.observe(snapshot, stored, policy, now);
        if (observations.isEmpty()) {
            return stored;
        }
        precedents.recordThreadActions(stored, snapshot, observations);
        return database.recordAndReload(stored.loop(), observations);
    }
}
