package io.reviewloop.guard;

import io.reviewloop.guard.policy.GuardRules;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;

/** What a hook asks about a tool call. The guard denies the call or returns nothing, and never explicitly allows it. */
public interface ToolCallGuard {
    Optional<GuardDenial> check(ToolCaller caller, ToolCall call);

    /** Returns a guard for use without the service, and so without an audit record, grants or quarantines. */
    static ToolCallGuard standalone(GuardPolicy policy, Clock clock) {
        return (caller, call) -> GuardRules.decide(policy, call, null)
                .map(objection -> objection.toDenial(caller, call, null, UUID.randomUUID(), clock.instant()));
    }
}
