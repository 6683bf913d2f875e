package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.guard.AuditedToolCallGuard;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.GuardDenialStore;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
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

/** Lets people's own agent CLIs ask the guard about tool calls, and lets people answer held calls. */
@Service
public record GuardService(
        AuditedToolCallGuard guard,
        GuardDenialStore denials,
        LoopDatabase database,
        Clock clock,
        LoopAuthorizer authorizer) {
    public static final int DEFAULT_GRANT_MINUTES = 60;
    private static final int MAX_GRANT_MINUTES = 24 * 60;

    /**
     * Checks a call from a person's own CLI, which belongs to no loop. Denials lead to quarantines, so only an operator
     * may name another user, or a repository without having write access to it.
     */
    public Optional<GuardDenial> check(
            Requester requester, String user, String workspace, @Nullable String repository, ToolCall call) {
        requester.requireFullScope();
        String caller =
                requester.isOperator() ? user : requester.person().orElseThrow().login();
        String name = ToolCaller.OWN_CLI + TextFormat.truncate(caller.replaceAll("[^\\w.@-]", "_"), 100);
        boolean mayNameRepository =
                repository != null && RepositoryName.isValid(repository) && requester.mayWrite(repository);
        return guard.check(
                new ToolCaller(name, TextFormat.replaceNul(workspace), mayNameRepository ? repository : null, null),
                call);
    }

    /** Lists the held calls that the requester may answer, newest first. Those outside a loop need an operator. */
    public List<GuardDenial> held(Requester requester, int limit) {
        return denials.held(requester.writable(), limit);
    }

    /** Lists the grants in force that the requester may withdraw. */
    public List<GuardDenial> granted(Requester requester) {
        return denials.listActiveGrants(requester.writable(), clock.instant());
    }

    /** {@code pullRequest} is null outside a loop. A grant has no effect while {@code deniedBy} is in force. */
    public record CallView(
            GuardDenial call,
            @Nullable PullRequestRef pullRequest,
            @Nullable Quarantine deniedBy) {}

    public List<CallView> describe(Requester requester, List<GuardDenial> calls) {
        return calls.stream()
                .map(call -> new CallView(
                        call,
                        call.loopId() == null
                                ? null
                                : authorizer
                                        .requireRead(requester, call.loopId())
                                        .ref(),
                        guard.findQuarantineDenying(call).orElse(null)))
                .toList();
    }

    public int countHeld(Requester requester) {
        return denials.countHeld(requester.writable());
    }

    /** Lists a loop's held calls, newest first. */
    public List<GuardDenial> listHeldByLoop(Requester requester, long loopId, int limit) {
        return denials.listHeldByLoop(authorizer.requireRead(requester, loopId).id(), limit);
    }

    public GuardDenial getDenial(Requester requester, String id) {
        return find(requester, Permission.READ, id);
    }

    private GuardDenial find(Requester requester, Permission needed, String id) {
        Supplier<Problem> notFound = () ->
                Problem.notFound("There is no decision \"%s\". `reviewloop guard list` shows the calls that are held."
                        .formatted(TextFormat.truncate(id, 60)));
        GuardDenial denial = denials.find(TextFormat.replaceNul(id.strip().toLowerCase(Locale.ROOT)))
                .orElseThrow(notFound);
        if (denial.loopId() == null) {
            requester.requireOperator(needed);
        } else {
            authorizer.require(requester, needed, denial.loopId(), notFound);
        }
        return denial;
    }

    /** Allows the same caller to make the same call, in the same loop or workspace, for the given number of minutes. */
    public GuardDenial grant(Requester requester, String id, int minutes) {
        if (minutes < 1 || minutes > MAX_GRANT_MINUTES) {
            throw Problem.invalid("A grant lasts from 1 to %d minutes, not %d.".formatted(MAX_GRANT_MINUTES, minutes));
        }
        GuardDenial call = find(requester, Permission.WRITE, id);
        Optional<Quarantine> quarantine = guard.findQuarantineDenying(call);
        if (call.state() == GuardDenial.State.HELD && quarantine.isPresent()) {
            throw Problem.conflict(
                    "The %s %s is in quarantine, which denies this call even with a grant. Release it first, then grant the call."
                            .formatted(
                                    quarantine.get().kind().word(),
                                    quarantine.get().name()));
        }
        Instant until = clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofMinutes(minutes));
        return answer(requester, id, GuardDenial.State.GRANTED, until, "Granted");
    }

    public GuardDenial dismiss(Requester requester, String id) {
        return answer(requester, id, GuardDenial.State.DISMISSED, null, "Dismissed");
    }

    /** Ends a grant immediately. If the call is made again, it is held again. */
    public GuardDenial withdraw(Requester requester, String id) {
        GuardDenial granted = find(requester, Permission.WRITE, id);
        return database.inTransaction(() -> {
            GuardDenial withdrawn = denials.withdrawGrant(granted.id(), clock.instant())
                    .orElseThrow(() -> Problem.conflict(
                            "%s has no grant in force, so there is none to withdraw. It has expired, was withdrawn, or was never given."
                                    .formatted(granted.id())));
            audit(requester, "Withdrew the grant for", withdrawn);
            return withdrawn;
        });
    }

    private GuardDenial answer(
            Requester requester, String id, GuardDenial.State state, @Nullable Instant expiresAt, String verb) {
        GuardDenial held = find(requester, Permission.WRITE, id);
        return database.inTransaction(() -> {
            GuardDenial answered = denials.answer(held.id(), state, expiresAt)
                    .orElseThrow(() -> notHeld(denials.find(held.id()).orElse(held)));
            audit(requester, verb, answered);
            return answered;
        });
    }

    private void audit(Requester requester, String verb, GuardDenial call) {
        AuditEvent event =
                requester.auditEvent("%s the held call %s %s".formatted(verb, call.tool(), call.arguments()));
        database.audit(call.loopId(), event.with("decision", call.id()).with("until", call.expiresAt()));
    }

    private static Problem notHeld(GuardDenial denial) {
        return Problem.conflict(
                denial.state() == GuardDenial.State.DENIED
                        ? "%s is a denial by the rule %s, which cannot be granted. Do it yourself, or change the policy."
                                .formatted(denial.id(), denial.rule())
                        : "%s was %s already. If the call is held again, it gets a new id."
                                .formatted(denial.id(), denial.state().name().toLowerCase(Locale.ROOT)));
    }
}
