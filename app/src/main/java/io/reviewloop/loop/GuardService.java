package io.reviewloop.loop;

import io.reviewloop.ledger.Quarantines;
import io.reviewloop.ledger.Refusals;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Deed;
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

    GuardService(
            Guarding guarding, Refusals refusals, Quarantines quarantines, Worker worker, Store store, Clock clock) {
        this.guarding = guarding;
        this.refusals = refusals;
        this.quarantines = quarantines;
        this.worker = worker;
        this.store = store;
        this.clock = clock;
    }

    /** A call of a person's own CLI, which belongs to no loop. */
    public Optional<Refusal> check(String user, String workspace, @Nullable String repository, ToolCall call) {
        String name = Caller.OWN_CLI + Prose.clip(user.replaceAll("[^\\w.@-]", "_"), 100);
        return guarding.check(
                new Caller(
                        name,
                        Prose.storable(workspace),
                        repository != null && REPOSITORY.matcher(repository).matches() ? repository : null,
                        null),
                call);
    }

    /** Newest first; of one loop, or all. */
    public List<Refusal> held(@Nullable Long loopId, int limit) {
        return refusals.held(loopId, limit);
    }

    public int countHeld() {
        return refusals.countHeld();
    }

    public Refusal decision(String id) {
        return refusals.find(Prose.storable(id.strip().toLowerCase(Locale.ROOT)))
                .orElseThrow(() -> new Problem(
                        Problem.Kind.NOT_FOUND,
                        "There is no decision \"%s\". `reviewloop guard list` shows the calls that are held."
                                .formatted(Prose.clip(id, 60))));
    }

    /** Lets the same caller make the same call, in the same loop or workspace, for that long. */
    public Refusal grant(String id, int minutes) {
        if (minutes < 1 || minutes > MOST_MINUTES) {
            throw Problem.invalid("An exception lasts from 1 to %d minutes, not %d.".formatted(MOST_MINUTES, minutes));
        }
        return answer(
                id,
                Refusal.State.GRANTED,
                clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofMinutes(minutes)),
                "Granted an exception for");
    }

    public Refusal dismiss(String id) {
        return answer(id, Refusal.State.DISMISSED, null, "Dismissed");
    }

    private Refusal answer(String id, Refusal.State state, @Nullable Instant expiresAt, String verb) {
        return store.inTransaction(() -> {
            Refusal answered =
                    refusals.answer(decision(id).id(), state, expiresAt).orElseThrow(() -> notHeld(decision(id)));
            store.journal()
                    .add(
                            answered.loopId(),
                            Deed.byPerson("%s the held call %s %s"
                                            .formatted(verb, answered.tool(), answered.arguments()))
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

    public List<Quarantine> quarantines() {
        return quarantines.all();
    }

    public void quarantine(Quarantine.Kind kind, String given, String reason) {
        String name = folded(given);
        checkName(kind, name);
        if (reason.length() > LONGEST_REASON) {
            throw Problem.invalid(
                    "The reason has %d characters. Shorten it to %d.".formatted(reason.length(), LONGEST_REASON));
        }
        String why = reason.isBlank()
                ? "A person put it there."
                : guarding.notary().mask(Prose.sentence(Prose.oneLine(reason)));
        store.transactions().executeWithoutResult(transaction -> {
            if (quarantines.add(new Quarantine(kind, name, why, clock.instant()))) {
                store.journal().add(null, Deed.byPerson("Quarantined the %s %s. %s".formatted(kind.word(), name, why)));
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

    public void release(Quarantine.Kind kind, String given) {
        String name = folded(given);
        store.transactions().executeWithoutResult(transaction -> {
            if (!quarantines.remove(kind, name)) {
                throw new Problem(
                        Problem.Kind.NOT_FOUND,
                        "The %s \"%s\" is not in quarantine. `reviewloop guard list` shows what is."
                                .formatted(kind.word(), Prose.clip(name, 60)));
            }
            refusals.forgive(kind, name);
            store.journal()
                    .add(null, Deed.byPerson("Released the %s %s from quarantine.".formatted(kind.word(), name)));
        });
    }

    private static String folded(String name) {
        return Prose.oneLine(name).toLowerCase(Locale.ROOT);
    }
}
