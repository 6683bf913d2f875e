package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Quarantines;
import io.reviewloop.ledger.Refusals;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Guarding;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.ToolCall;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The part of the facade through which people's own CLIs ask the guard, and people answer it. */
@Service
public class GuardService {
    public static final int USUAL_MINUTES = 60;
    private static final int MOST_MINUTES = 24 * 60;
    private static final int LONGEST_REASON = 200;
    private static final Pattern REPOSITORY = Pattern.compile("[\\w-]{1,100}/[\\w.-]{1,100}");

    private final Guarding guarding;
    private final Refusals refusals;
    private final Quarantines quarantines;
    private final Worker worker;
    private final Store store;
    private final Clock clock;
    private final Permits permits;

    GuardService(
            Guarding guarding,
            Refusals refusals,
            Quarantines quarantines,
            Worker worker,
            Store store,
            Clock clock,
            Permits permits) {
        this.guarding = guarding;
        this.refusals = refusals;
        this.quarantines = quarantines;
        this.worker = worker;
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
        boolean counts = repository != null && REPOSITORY.matcher(repository).matches() && who.mayWrite(repository);
        return guarding.check(new Caller(name, Prose.storable(workspace), counts ? repository : null, null), call);
    }

    /** Those that are theirs to answer, newest first. A call outside any loop is an operator's. */
    public List<Refusal> held(Requester who, int limit) {
        return refusals.held(who.writable(), limit);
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
        Supplier<Problem> unknown = () -> new Problem(
                Problem.Kind.NOT_FOUND,
                "There is no decision \"%s\". `reviewloop guard list` shows the calls that are held."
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

    private Refusal answer(Requester who, String id, Refusal.State state, @Nullable Instant expiresAt, String verb) {
        Refusal held = find(who, Permission.WRITE, id);
        return store.inTransaction(() -> {
            Refusal answered = refusals.answer(held.id(), state, expiresAt)
                    .orElseThrow(() -> notHeld(refusals.find(held.id()).orElse(held)));
            store.journal()
                    .add(
                            answered.loopId(),
                            who.did("%s the held call %s %s".formatted(verb, answered.tool(), answered.arguments()))
                                    .with("decision", answered.id())
                                    .with("until", expiresAt));
            return answered;
        });
    }

    private static Problem notHeld(Refusal refusal) {
        return Problem.conflict(
                refusal.state() == Refusal.State.DENIED
                        ? "%s is a denial by the rule %s, which takes no exception. Do it yourself, or change the policy."
                                .formatted(refusal.id(), refusal.rule())
                        : "%s was %s already. If the call is held again, it gets a new id."
                                .formatted(refusal.id(), refusal.state().name().toLowerCase(Locale.ROOT)));
    }

    /** Those that are theirs to release. */
    public List<Quarantine> quarantines(Requester who) {
        return quarantines.all().stream()
                .filter(each -> each.kind() == Quarantine.Kind.WORKER ? who.isOperator() : who.mayWrite(each.name()))
                .toList();
    }

    /** Those of its repository and of its worker. */
    public List<Quarantine> quarantinesOver(Requester who, long loopId) {
        String repository = permits.read(who, loopId).ref().repository();
        return quarantines.all().stream()
                .filter(each -> each.name()
                        .equalsIgnoreCase(each.kind() == Quarantine.Kind.WORKER ? worker.name() : repository))
                .toList();
    }

    private static void requireWrite(Requester who, Quarantine.Kind kind, String name) {
        if (kind == Quarantine.Kind.REPOSITORY && REPOSITORY.matcher(name).matches()) {
            who.require(Permission.WRITE, name);
        } else {
            who.requireOperator(Permission.WRITE);
        }
    }

    public void quarantine(Requester who, Quarantine.Kind kind, String given, String reason) {
        String name = folded(given);
        checkName(kind, name);
        requireWrite(who, kind, name);
        if (reason.length() > LONGEST_REASON) {
            throw Problem.invalid(
                    "The reason has %d characters. Shorten it to %d.".formatted(reason.length(), LONGEST_REASON));
        }
        String why = reason.isBlank()
                ? "A person put it there."
                : guarding.notary().mask(Prose.sentence(Prose.oneLine(reason)));
        store.transactions().executeWithoutResult(transaction -> {
            if (quarantines.add(new Quarantine(kind, name, why, clock.instant()))) {
                store.journal().add(null, who.did("Quarantined the %s %s. %s".formatted(kind.word(), name, why)));
            }
        });
    }

    /** A misspelt name would leave a person thinking that something is held back. */
    private void checkName(Quarantine.Kind kind, String name) {
        if (kind == Quarantine.Kind.REPOSITORY && !REPOSITORY.matcher(name).matches()) {
            throw Problem.invalid(
                    "\"%s\" is not a repository. Write it as owner/name.".formatted(Prose.clip(name, 60)));
        }
        if (kind == Quarantine.Kind.WORKER
                && !name.equals(worker.name())
                && !name.matches("copilot-cli|" + Caller.OWN_CLI + "[\\w.@-]{1,100}")) {
            throw Problem.invalid("\"%s\" is not a worker here. This service's is %s, and a person's own CLI is %sUSER."
                    .formatted(Prose.clip(name, 60), worker.name(), Caller.OWN_CLI));
        }
    }

    public void release(Requester who, Quarantine.Kind kind, String given) {
        String name = folded(given);
        requireWrite(who, kind, name);
        store.transactions().executeWithoutResult(transaction -> {
            if (!quarantines.remove(kind, name)) {
                throw new Problem(
                        Problem.Kind.NOT_FOUND,
                        "The %s \"%s\" is not in quarantine. `reviewloop guard list` shows what is."
                                .formatted(kind.word(), Prose.clip(name, 60)));
            }
            refusals.forgive(kind, name);
            store.journal().add(null, who.did("Released the %s %s from quarantine.".formatted(kind.word(), name)));
        });
    }

    private static String folded(String name) {
        return Prose.oneLine(name).toLowerCase(Locale.ROOT);
    }
}
