package io.reviewloop.guard;

import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.guard.audit.AuditSigner;
import io.reviewloop.guard.policy.GuardRules;
import io.reviewloop.guard.policy.GuardRules.Objection;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.Sha256Digest;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The service's guard. It applies the policy, grants and quarantines, and writes every call to the audit record. */
@Component
public record AuditedToolCallGuard(
        GuardPolicy policy,
        GuardDenialStore denials,
        QuarantineStore quarantines,
        AuditSigner signer,
        ApplicationEventPublisher events,
        AuditRecordStore auditRecords,
        TransactionTemplate transactions,
        Clock clock)
        implements ToolCallGuard {
    @Override
    public Optional<GuardDenial> check(ToolCaller caller, ToolCall call) {
        Optional<GuardDenial> denial =
                Objects.requireNonNull(transactions.execute(transaction -> decide(caller, masked(call))));
        // Counts after the commit, so that concurrent calls see each other's denials.
        denial.filter(found -> found.state() == GuardDenial.State.DENIED).ifPresent(denied -> {
            quarantineAfter(
                    policy.tolerance().repositoryAfter(), Quarantine.Kind.REPOSITORY, denied.repository(), denied);
            quarantineAfter(policy.tolerance().workerAfter(), Quarantine.Kind.WORKER, denied.worker(), denied);
        });
        return denial;
    }

    /** Throws under a quarantine, whichever worker is in use. The loop then hands off with its findings unfixed. */
    public void requireNotQuarantined(String worker, String repository) {
        quarantines.findForWorkerOrRepository(worker, repository).ifPresent(quarantine -> {
            throw Problem.conflict(quarantine.explanation());
        });
    }

    /** Finds a quarantine that would deny this call if it were made again, even with a grant. */
    public Optional<Quarantine> findQuarantineDenying(GuardDenial call) {
        return GuardRules.isReadOnly(policy, call.tool())
                ? Optional.empty()
                : quarantines.findForWorkerOrRepository(call.worker(), call.repository());
    }

    private ToolCall masked(ToolCall call) {
        String tool = signer.mask(call.tool());
        String arguments = signer.mask(call.arguments());
        return new ToolCall(
                tool, arguments, call.identity(), call.commands(), call.pushes(), call.paths(), call.writes());
    }

    private Optional<GuardDenial> decide(ToolCaller caller, ToolCall call) {
        Long loopId = denials.findLoopId(caller.pullRequestId()).orElse(null);
        Quarantine quarantine = quarantines
                .findForWorkerOrRepository(caller.worker(), caller.repository())
                .orElse(null);
        AuditEvent event = AuditEvent.of(
                        AuditEvent.Kind.TOOL_CALL, caller.worker(), call.tool() + " " + call.arguments())
                .with("repository", loopId == null ? caller.repository() : null);
        Objection objection = GuardRules.decide(policy, call, quarantine).orElse(null);
        if (objection == null) {
            auditRecords.add(loopId, event.with("guard", "no objection"));
            return Optional.empty();
        }
        // Each task of a loop has a new worktree, so a grant is tied to the loop rather than to the workspace.
        String place = loopId == null ? caller.workspace() : "loop " + loopId;
        String fingerprint = Sha256Digest.of(List.of(caller.worker(), place, objection.rule(), call.identity()));
        Optional<GuardDenial> grant = objection.effect() == GuardPolicy.Effect.HOLD
                ? denials.findActiveGrant(fingerprint, clock.instant())
                : Optional.empty();
        if (grant.isPresent()) {
            auditRecords.add(loopId, withVerdict(event, "passed by an exception", objection.rule(), grant.get()));
            return Optional.empty();
        }
        // Denials in a repository that is already quarantined must not quarantine the worker too.
        boolean countsTowardsQuarantine = objection.effect() == GuardPolicy.Effect.DENY && quarantine == null;
        GuardDenial created = objection.toDenial(caller, call, loopId, UUID.randomUUID(), clock.instant());
        GuardDenial denial = denials.add(created, fingerprint, countsTowardsQuarantine);
        auditRecords.add(
                loopId, withVerdict(event, denial.state().name().toLowerCase(Locale.ROOT), denial.rule(), denial));
        if (denial.state() == GuardDenial.State.HELD) {
            events.publishEvent(new CallHeldEvent(denial));
        }
        return Optional.of(denial);
    }

    private static AuditEvent withVerdict(AuditEvent event, String verdict, String rule, GuardDenial call) {
        return event.with("guard", verdict).with("rule", rule).with("decision", call.id());
    }

    private void quarantineAfter(int threshold, Quarantine.Kind kind, @Nullable String subject, GuardDenial denied) {
        if (threshold == 0 || subject == null) {
            return;
        }
        String name = subject.toLowerCase(Locale.ROOT);
        Duration within = policy.tolerance().within();
        if (denials.countDenialsSince(kind, name, clock.instant().minus(within)) < threshold) {
            return;
        }
        String reason = "The guard denied %s within %s, the last by the rule %s."
                .formatted(TextFormat.count(threshold, "call"), TextFormat.duration(within), denied.rule());
        transactions.executeWithoutResult(transaction -> {
            if (quarantines.add(new Quarantine(kind, name, reason, clock.instant()))) {
                String summary = "Quarantined the %s %s. %s".formatted(kind.word(), name, reason);
                auditRecords.add(denied.loopId(), AuditEvent.of(AuditEvent.Kind.GUARD, AuditEvent.SERVICE, summary));
            }
        });
    }
}
