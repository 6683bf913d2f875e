package io.reviewloop.loop;

import io.reviewloop.audit.Notary;
import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.guard.Verdicts;
import io.reviewloop.guard.Verdicts.Objection;
import io.reviewloop.ledger.Quarantines;
import io.reviewloop.ledger.Refusals;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Deed;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.ToolCall;
import io.reviewloop.secrets.Digest;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The service's gatekeeper: the policy with exceptions and quarantines, and a record of every call. */
@Component
public record Guarding(
        GuardPolicy policy,
        Refusals refusals,
        Quarantines quarantines,
        Notary notary,
        HeldCallNotifier notifier,
        Store store,
        Clock clock)
        implements Gatekeeper {
    @Override
    public Optional<Refusal> check(Caller caller, ToolCall call) {
        Optional<Refusal> refusal = store.inTransaction(() -> decide(caller, masked(call)));
        // After the commit, so that calls which are made side by side count each other.
        refusal.filter(refused -> refused.state() == Refusal.State.DENIED).ifPresent(denied -> {
            quarantineAfter(
                    policy.tolerance().repositoryAfter(), Quarantine.Kind.REPOSITORY, denied.repository(), denied);
            quarantineAfter(policy.tolerance().workerAfter(), Quarantine.Kind.WORKER, denied.worker(), denied);
        });
        return refusal;
    }

    /** Hands the loop off with its findings still to be fixed, whichever worker would fix them. */
    void requireFreeToFix(Worker worker, Loop loop) {
        quarantines.over(worker.name(), loop.ref().repository()).ifPresent(quarantine -> {
            throw Problem.conflict(quarantine.explanation());
        });
    }

    private ToolCall masked(ToolCall call) {
        return new ToolCall(
                notary.mask(call.tool()),
                notary.mask(call.arguments()),
                call.identity(),
                call.commands(),
                call.pushes(),
                call.paths(),
                call.writes());
    }

    private Optional<Refusal> decide(Caller caller, ToolCall call) {
        Long loopId = Optional.ofNullable(caller.pullRequestId())
                .flatMap(refusals::loopOf)
                .orElse(null);
        Quarantine quarantine =
                quarantines.over(caller.worker(), caller.repository()).orElse(null);
        Deed deed = Deed.of(Deed.Kind.TOOL_CALL, caller.worker(), call.tool() + " " + call.arguments())
                .with("repository", loopId == null ? caller.repository() : null);
        Objection objection = Verdicts.decide(policy, call, quarantine).orElse(null);
        if (objection == null) {
            store.journal().add(loopId, deed.with("guard", "no objection"));
            return Optional.empty();
        }
        // Each task of a loop has a new worktree, so there it is the loop that an exception is tied to.
        String fingerprint = Digest.of(List.of(
                caller.worker(),
                loopId == null ? caller.workspace() : "loop " + loopId,
                objection.rule(),
                call.identity()));
        Optional<Refusal> exception = objection.effect() == GuardPolicy.Effect.HOLD
                ? refusals.exceptionFor(fingerprint, clock.instant())
                : Optional.empty();
        if (exception.isPresent()) {
            store.journal()
                    .add(
                            loopId,
                            deed.with("guard", "passed by an exception")
                                    .with("rule", objection.rule())
                                    .with("decision", exception.get().id()));
            return Optional.empty();
        }
        // One repository that is in quarantine already must not bring the worker there too.
        boolean counts = objection.effect() == GuardPolicy.Effect.DENY && quarantine == null;
        Refusal refusal = refusals.add(
                objection.against(caller, call, loopId, UUID.randomUUID(), clock.instant()), fingerprint, counts);
        store.journal()
                .add(
                        loopId,
                        deed.with("guard", refusal.state().name().toLowerCase(Locale.ROOT))
                                .with("rule", refusal.rule())
                                .with("decision", refusal.id()));
        if (refusal.state() == Refusal.State.HELD) {
            notifier.announce(refusal);
        }
        return Optional.of(refusal);
    }

    private void quarantineAfter(int most, Quarantine.Kind kind, @Nullable String subject, Refusal denied) {
        if (most == 0 || subject == null) {
            return;
        }
        String name = subject.toLowerCase(Locale.ROOT);
        Duration within = policy.tolerance().within();
        if (refusals.denialsSince(kind, name, clock.instant().minus(within)) < most) {
            return;
        }
        String reason = "The guard denied %s within %s, the last by the rule %s."
                .formatted(Prose.count(most, "call"), Prose.duration(within), denied.rule());
        store.transactions().executeWithoutResult(transaction -> {
            if (quarantines.add(new Quarantine(kind, name, reason, clock.instant()))) {
                store.journal()
                        .add(
                                denied.loopId(),
                                Deed.of(
                                        Deed.Kind.GUARD,
                                        Deed.SERVICE,
                                        "Quarantined the %s %s. %s".formatted(kind.word(), name, reason)));
            }
        });
    }
}
