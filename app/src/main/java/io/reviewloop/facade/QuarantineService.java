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
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import org.springframework.stereotype.Service;

/** The part of the facade through which people restrict a repository or a worker to read-only tools. */
@Service
public class QuarantineService {
    private static final int LONGEST_REASON = 200;

    private final Quarantines quarantines;
    private final Refusals refusals;
    private final Guarding guarding;
    private final Worker worker;
    private final Store store;
    private final Clock clock;
    private final Permits permits;

    QuarantineService(
            Quarantines quarantines,
            Refusals refusals,
            Guarding guarding,
            Worker worker,
            Store store,
            Clock clock,
            Permits permits) {
        this.quarantines = quarantines;
        this.refusals = refusals;
        this.guarding = guarding;
        this.worker = worker;
        this.store = store;
        this.clock = clock;
        this.permits = permits;
    }

    /** Those that are theirs to release. */
    public List<Quarantine> list(Requester who) {
        return quarantines.all().stream()
                .filter(each -> each.kind() == Quarantine.Kind.WORKER ? who.isOperator() : who.mayWrite(each.name()))
                .toList();
    }

    /** Those of its repository and of its worker. */
    public List<Quarantine> over(Requester who, long loopId) {
        String repository = permits.read(who, loopId).ref().repository();
        return quarantines.all().stream()
                .filter(each -> each.name()
                        .equalsIgnoreCase(each.kind() == Quarantine.Kind.WORKER ? worker.name() : repository))
                .toList();
    }

    private static void requireWrite(Requester who, Quarantine.Kind kind, String name) {
        if (kind == Quarantine.Kind.REPOSITORY && RepositoryName.isValid(name)) {
            who.require(Permission.WRITE, name);
        } else {
            who.requireOperator(Permission.WRITE);
        }
    }

    public void impose(Requester who, Quarantine.Kind kind, String given, String reason) {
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
        if (kind == Quarantine.Kind.REPOSITORY && !RepositoryName.isValid(name)) {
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
                throw Problem.notFound("The %s \"%s\" is not in quarantine. `reviewloop guard list` shows what is."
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
