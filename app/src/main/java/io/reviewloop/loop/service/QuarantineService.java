package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.guard.AuditedToolCallGuard;
import io.reviewloop.guard.GuardDenialStore;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.QuarantineStore;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.LoopSearchStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import org.springframework.stereotype.Service;

/** Lets people quarantine a repository or a worker, which restricts it to read-only tools, and release it again. */
@Service
public record QuarantineService(
        QuarantineStore quarantines,
        GuardDenialStore denials,
        AuditedToolCallGuard guard,
        Worker worker,
        LoopDatabase database,
        LoopSearchStore loops,
        Clock clock,
        LoopAuthorizer authorizer) {
    private static final int MAX_REASON_LENGTH = 200;

    /** Lists the quarantines that the requester may release. */
    public List<Quarantine> list(Requester requester) {
        return quarantines.findAll().stream()
                .filter(each -> each.kind() == Quarantine.Kind.WORKER
                        ? requester.isOperator()
                        : requester.mayWrite(each.name()))
                .toList();
    }

    /** Lists the quarantines of the loop's repository and of its worker. */
    public List<Quarantine> listForLoop(Requester requester, long loopId) {
        String repository = authorizer.requireRead(requester, loopId).ref().repository();
        return quarantines.findAll().stream()
                .filter(each -> each.kind() == Quarantine.Kind.WORKER
                        ? worker.names().contains(each.name())
                        : each.name().equalsIgnoreCase(repository))
                .toList();
    }

    private static void requireWrite(Requester requester, Quarantine.Kind kind, String name) {
        if (kind == Quarantine.Kind.REPOSITORY && RepositoryName.isValid(name)) {
            requester.require(Permission.WRITE, name);
        } else {
            requester.requireOperator(Permission.WRITE);
        }
    }

    /** Returns warnings for the person. A second quarantine of the same name adds its reason to the first. */
    public List<String> impose(Requester requester, Quarantine.Kind kind, String rawName, String reason) {
        String name = normalise(rawName);
        checkName(kind, name);
        requireWrite(requester, kind, name);
        if (reason.length() > MAX_REASON_LENGTH) {
            throw Problem.invalid(
                    "The reason has %d characters. Shorten it to %d.".formatted(reason.length(), MAX_REASON_LENGTH));
        }
        String storedReason = reason.isBlank()
                ? "A person quarantined it."
                : guard.signer().mask(TextFormat.asSentence(TextFormat.oneLine(reason)));
        database.runInTransaction(() -> {
            if (quarantines.add(new Quarantine(kind, name, storedReason, clock.instant()))) {
                String summary = "Quarantined the %s %s. %s".formatted(kind.word(), name, storedReason);
                database.audit(null, requester.auditEvent(summary));
            } else if (!reason.isBlank() && quarantines.addReason(kind, name, storedReason)) {
                String summary =
                        "Added a reason to the quarantine of the %s %s. %s".formatted(kind.word(), name, storedReason);
                database.audit(null, requester.auditEvent(summary));
            }
        });
        if (name.startsWith(ToolCaller.OWN_CLI)) {
            return List.of("That user name cannot be checked, so check the spelling.");
        }
        boolean known = kind == Quarantine.Kind.REPOSITORY
                ? loops.repositories().contains(name)
                : worker.names().contains(name);
        return known
                ? List.of()
                : List.of(
                        "No loop has the %s %s, so check the spelling. The quarantine applies to later calls under exactly that name."
                                .formatted(kind.word(), name));
    }

    /** Rejects an invalid name, which would leave a person believing that something is quarantined when it is not. */
    private void checkName(Quarantine.Kind kind, String name) {
        if (kind == Quarantine.Kind.REPOSITORY && !RepositoryName.isValid(name)) {
            throw Problem.invalid(
                    "\"%s\" is not a repository. Write it as owner/name.".formatted(TextFormat.truncate(name, 60)));
        }
        if (kind == Quarantine.Kind.WORKER
                && !worker.names().contains(name)
                && !name.matches("copilot-cli|" + ToolCaller.OWN_CLI + "[\\w.@-]{1,100}")) {
            throw Problem.invalid("\"%s\" is not a worker here. This service's is %s, and a person's own CLI is %sUSER."
                    .formatted(TextFormat.truncate(name, 60), worker.name(), ToolCaller.OWN_CLI));
        }
    }

    public void release(Requester requester, Quarantine.Kind kind, String rawName) {
        String name = normalise(rawName);
        requireWrite(requester, kind, name);
        database.runInTransaction(() -> {
            if (!quarantines.remove(kind, name)) {
                throw Problem.notFound(
                        "The %s \"%s\" is not in quarantine. Check the name; someone may have released it already."
                                .formatted(kind.word(), TextFormat.truncate(name, 60)));
            }
            denials.resetDenialCount(kind, name);
            String summary = "Released the %s %s from quarantine.".formatted(kind.word(), name);
            database.audit(null, requester.auditEvent(summary));
        });
    }

    private static String normalise(String name) {
        return TextFormat.oneLine(name).toLowerCase(Locale.ROOT);
    }
}
