package io.reviewloop.loop.steps;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.loop.rules.CarriedStateRules;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.loop.rules.Rules;
import io.reviewloop.loop.rules.TakeoverRules;
import io.reviewloop.loop.store.CarriedSpendStore;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Applies the lease in the status comment to every pass. The loop of a {@code reviewloop run} acts only while it holds
 * the lease, and any other loop only while nobody does.
 */
@Component
public class LeaseGate {

    /** By pull request. Only the temporary service of a run has one. */
    private final Map<NodeId, RunSession> sessions = new ConcurrentHashMap<>();

    private final CarriedSpendStore carriedSpend;
    private final Supplier<LoopPolicy.Limits> limits;
    private final Clock clock;

    LeaseGate(CarriedSpendStore carriedSpend, Supplier<LoopPolicy.Limits> limits, Clock clock) {
        this.carriedSpend = carriedSpend;
        this.limits = limits;
        this.clock = clock;
    }

    /** The session stays after its run has ended, so that a pass that is still under way cannot write. */
    public void add(NodeId pullRequestId, RunSession session) {
        sessions.put(pullRequestId, session);
    }

    private Optional<RunSession> sessionOf(Loop loop) {
        return Optional.ofNullable(sessions.get(loop.nodeId()));
    }

    /** Returns what the loop's run continues from, or null in a service. */
    public @Nullable CarriedState earlierState(Loop loop) {
        return sessionOf(loop).map(RunSession::earlier).orElse(null);
    }

    boolean isRun(Loop loop) {
        return sessionOf(loop).isPresent();
    }

    /** Returns a wait if nothing may be stored or decided, because the pull request is another's. */
    public Optional<Step.Wait> afterSnapshot(Loop loop, Snapshot snapshot) {
        RunSession session = sessionOf(loop).orElse(null);
        if (session == null) {
            return waitForRun(loop, snapshot);
        }
        session.lease().observe(snapshot);
        if (session.lease().isOver()) {
            return Optional.of(session.lease().notHeld());
        }
        session.restoreOnce(loop, carriedSpend);
        return Optional.empty();
    }

    private Optional<Step.Wait> waitForRun(Loop loop, Snapshot snapshot) {
        boolean mayWrite =
                loop.options().mode() != Mode.DRY_RUN && snapshot.pullRequest().isOpen();
        return LeaseRules.leasedUntil(snapshot.statusSource(), clock.instant())
                .filter(until -> mayWrite)
                .map(until -> new Step.Wait(new Cause.LeaseHeld(until), until));
    }

    /** Returns receipts for the slash commands that an earlier run has settled. */
    public List<LoopEvent> findSettledCommands(Snapshot snapshot, StoredLoop stored) {
        return sessionOf(stored.loop())
                .map(session -> session.findSettledCommands(snapshot, stored))
                .or(() -> stateOfRun(snapshot).map(state -> TakeoverRules.forService(state, snapshot, stored)))
                .orElse(List.of());
    }

    private static Optional<CarriedState> stateOfRun(Snapshot snapshot) {
        return CarriedStateCodec.decode(snapshot.statusSource().trailer()).filter(CarriedState::byRun);
    }

    /** Picks the next step. A run's limits are what the earlier runs have left. */
    public Step decide(Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        RunSession session = sessionOf(stored.loop()).orElse(null);
        if (session == null) {
            return Rules.decide(snapshot, stored, policy, now);
        }
        LoopPolicy remaining = policy.withLimits(CarriedStateRules.remaining(policy.limits(), session.earlier()));
        return session.prepare(Rules.decide(snapshot, stored, remaining, now), snapshot, stored, policy);
    }

    Optional<Step.Wait> beforeWrite(Loop loop) {
        return sessionOf(loop).flatMap(RunSession::beforeWrite);
    }

    Optional<Step.Wait> beforeModelCall(Loop loop, StoredLoop.EstimatedSpend spent) {
        return sessionOf(loop).flatMap(session -> session.beforeModelCall(spent));
    }

    /** Whether the status comment stays as it is at this end of a pass. */
    boolean leavesComment(Snapshot snapshot, Loop loop, Step.EndOfPass step) {
        // A service that only monitors an ended loop would otherwise erase what a later run has carried.
        return sessionOf(loop)
                .map(session -> !session.lease().isHeld())
                .orElseGet(() -> step instanceof Step.StayInactive
                        && loop.status().state().hasEnded()
                        && snapshot.statusSource().updatedAt().isAfter(loop.runStartedAt())
                        && stateOfRun(snapshot).isPresent());
    }

    /** Adds the state, and a run's lease, to a status comment, and has {@code publisher} write it. */
    Optional<Step.Wait> publish(
            String body,
            LoopStatus status,
            Snapshot snapshot,
            StoredLoop stored,
            Function<String, Optional<Step.Wait>> publisher) {
        RunSession session = sessionOf(stored.loop()).orElse(null);
        if (session != null) {
            session.lease().observe(snapshot);
            return session.lease().publish(body, session.stateAt(status, snapshot, stored), publisher);
        }
        CarriedState state = CarriedStateRules.current(status, snapshot, stored, null, limits.get(), clock.instant());
        return waitForRun(stored.loop(), snapshot)
                .or(() -> publisher.apply(new StatusTrailer(CarriedStateCodec.encode(state), null).applyTo(body)));
    }
}
