package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.loop.service.QuarantineService;
import io.reviewloop.platform.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/guard")
@Tag(name = "guard")
record GuardController(GuardService guard, QuarantineService quarantines) {
    private static final int MAX_HELD_CALLS = 500;

    record CallCheck(
            @Nullable String user,
            @Nullable String workspace,
            @Nullable String repository,
            @Nullable ToolCall call) {}

    /** Both fields are null if the guard allows the call. */
    record CallAnswer(
            @Nullable GuardDenial refusal, @Nullable String message) {}

    record GuardStanding(
            List<GuardDenial> held,
            int heldInAll,
            List<GuardDenial> granted,
            List<Quarantine> quarantines,
            List<String> warnings) {}

    record Grant(@Nullable Integer minutes) {}

    record QuarantineSubject(
            @Nullable String repository,
            @Nullable String worker,
            @Nullable String reason) {
        Quarantine.Kind kind() {
            if ((repository == null) == (worker == null)) {
                throw Problem.invalid("Give either repository, as owner/name, or worker.");
            }
            return repository != null ? Quarantine.Kind.REPOSITORY : Quarantine.Kind.WORKER;
        }

        String name() {
            return repository != null ? repository : requireNonNullElse(worker, "");
        }
    }

    @GetMapping
    @Operation(summary = "List the newest held calls, the grants in force, and quarantines")
    GuardStanding standing(Requester requester) {
        return standingWith(requester, List.of());
    }

    private GuardStanding standingWith(Requester requester, List<String> warnings) {
        return new GuardStanding(
                guard.held(requester, MAX_HELD_CALLS),
                guard.countHeld(requester),
                guard.granted(requester),
                quarantines.list(requester),
                warnings);
    }

    @PostMapping("/calls")
    @Operation(summary = "Have a tool call decided and recorded, as reviewloop guard hook does")
    CallAnswer check(Requester requester, @RequestBody CallCheck request) {
        if (request.user() == null || request.workspace() == null || request.call() == null) {
            throw Problem.invalid(
                    "Give user, workspace and call. `reviewloop guard hook` makes them from a hook's payload.");
        }
        return guard.check(requester, request.user(), request.workspace(), request.repository(), request.call())
                .map(refusal -> new CallAnswer(refusal, refusal.message()))
                .orElse(new CallAnswer(null, null));
    }

    @GetMapping("/decisions/{decision}")
    @Operation(summary = "Get a denied or held call by its decision id")
    GuardDenial decision(Requester requester, @PathVariable String decision) {
        return guard.getDenial(requester, decision);
    }

    @PostMapping("/decisions/{decision}/grant")
    @Operation(summary = "Grant a held call")
    GuardDenial grant(
            Requester requester,
            @PathVariable String decision,
            @RequestBody(required = false) @Nullable Grant request) {
        return guard.grant(
                requester,
                decision,
                requireNonNullElse(request == null ? null : request.minutes(), GuardService.DEFAULT_GRANT_MINUTES));
    }

    @PostMapping("/decisions/{decision}/dismiss")
    @Operation(summary = "Dismiss a held call, which stays denied")
    GuardDenial dismiss(Requester requester, @PathVariable String decision) {
        return guard.dismiss(requester, decision);
    }

    @PostMapping("/decisions/{decision}/withdraw")
    @Operation(summary = "Withdraw the grant for a held call")
    GuardDenial withdraw(Requester requester, @PathVariable String decision) {
        return guard.withdraw(requester, decision);
    }

    @PostMapping("/quarantine")
    @Operation(summary = "Restrict a repository or a worker to read-only tools")
    GuardStanding quarantine(Requester requester, @RequestBody QuarantineSubject request) {
        return standingWith(
                requester,
                quarantines.impose(
                        requester, request.kind(), request.name(), requireNonNullElse(request.reason(), "")));
    }

    @PostMapping("/release")
    @Operation(summary = "Release a repository or a worker from quarantine")
    GuardStanding release(Requester requester, @RequestBody QuarantineSubject request) {
        quarantines.release(requester, request.kind(), request.name());
        return standing(requester);
    }
}
