package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Refusals;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Guarding;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.ToolCall;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The part of the facade through which people's own CLIs ask the guard, and people answer it. */
@Service
public class GuardService {
    public static final int USUAL_MINUTES = 60;
    private static final int MOST_MINUTES = 24 * 60;

    private final Guarding guarding;
    private final Refusals refusals;
    private final Store store;
    private final Clock clock;
    private final Permits permits;

    GuardService(Guarding guarding, Refusals refusals, Store store, Clock clock, Permits permits) {
        this.guarding = guarding;
        this.refusals = refusals;
        this.store = store;
        this.clock = clock;
        this.permits = permits;
    }

    /**
     * A call of a person's own CLI, which belongs to no loop. Denials lead to quarantines, so only an operator may speak for
     * another user, or for a repository in which they cannot write.
     */
    public Optional<Refusal> check(
            Requester who, String user, String workspace, @Nullable String repository, ToolCall call) {
        who.requireFullScope();
        String caller = who.isOperator() ? user : who.person().orElseThrow().login();
        String name = Caller.OWN_CLI + Prose.clip(caller.replaceAll("[^\\w.@-]", "_"), 100);
        boolean counts = repository != null && RepositoryName.isValid(repository) && who.mayWrite(repository);
        return guarding.check(new Caller(name, Prose.storable(workspace), counts ? repository : null, null), call);
    }

    /** Those that are theirs to answer, newest first. A call outside any loop is an operator's. */
    public List<Refusal> held(Requester who, int limit) {
        return refusals.held(who.writable(), limit);
    }

    /** The exceptions in force that are theirs to withdraw. */
    public List<Refusal> granted(Requester who) {
        return refusals.granted(who.writable(), clock.instant());
    }

    public int countHeld(Requester who) {
        return refusals.countHeld(who.writable());
    }

    /** Newest first. */
    public List<Refusal> heldIn(Requester who, long loopId, int limit) {
        return refusals.heldIn(permits.read(who, loopId).id(), limit);
    }

    public Refusal decision(Requester who, String id) {
        return find(who, Permission.READ, id);
    }

    private Refusal find(Requester who, Permission needed, String id) {
        Supplier<Problem> unknown = () ->
                Problem.notFound("There is no decision \"%s\". `reviewloop guard list` shows the calls that are held."
                        .formatted(Prose.clip(id, 60)));
        Refusal refusal = refusals.find(Prose.storable(id.strip().toLowerCase(Locale.ROOT)))
                .orElseThrow(unknown);
        if (refusal.loopId() == null) {
            who.requireOperator(needed);
        } else {
            permits.require(who, needed, refusal.loopId(), unknown);
        }
        return refusal;
    }

    /** Lets the same caller make the same call, in the same loop or workspace, for that long. */
    public Refusal grant(Requester who, String id, int minutes) {
        if (minutes < 1 || minutes > MOST_MINUTES) {
            throw Problem.invalid("An exception lasts from 1 to %d minutes, not %d.".formatted(MOST_MINUTES, minutes));
        }
        return answer(
                who,
                id,
                Refusal.State.GRANTED,
                clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofMinutes(minutes)),
                "Granted an exception for");
    }

    public Refusal dismiss(Requester who, String id) {
        return answer(who, id, Refusal.State.DISMISSED, null, "Dismissed");
    }

    /** Ends an exception at once. If the call is made again, it is held again. */
    public Refusal withdraw(Requester who, String id) {
        Refusal granted = find(who, Permission.WRITE, id);
        return store.inTransaction(() -> {
            Refusal withdrawn = refusals.withdraw(granted.id(), clock.instant())
                    .orElseThrow(() -> Problem.conflict(
                            "%s has no exception in force, so there is none to withdraw. `reviewloop guard list` shows those that are."
                                    .formatted(granted.id())));
            record(who, "Withdrew the exception for", withdrawn);
            return withdrawn;
        });
    }

    private Refusal answer(Requester who, String id, Refusal.State state, @Nullable Instant expiresAt, String verb) {
        Refusal held = find(who, Permission.WRITE, id);
        return store.inTransaction(() -> {
            Refusal answered = refusals.answer(held.id(), state, expiresAt)
                    .orElseThrow(() -> notHeld(refusals.find(held.id()).orElse(held)));
            record(who, verb, answered);
            return answered;
        });
    }

    private void record(Requester who, String verb, Refusal call) {
        store.journal()
                .add(
                        call.loopId(),
                        who.did("%s the held call %s %s".formatted(verb, call.tool(), call.arguments()))
                                .with("decision", call.id())
                                .with("until", call.expiresAt()));
    }

    private static Problem notHeld(Refusal refusal) {
        return Problem.conflict(
                refusal.state() == Refusal.State.DENIED
                        ? "%s is a denial by the rule %s, which takes no exception. Do it yourself, or change the policy."
                                .formatted(refusal.id(), refusal.rule())
                        : "%s was %s already. If the call is held again, it gets a new id."
                                .formatted(refusal.id(), refusal.state().name().toLowerCase(Locale.ROOT)));
    }
}
