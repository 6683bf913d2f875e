package io.reviewloop.guard;

import io.reviewloop.model.Caller;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.ToolCall;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;

/** Whom a hook asks. It refuses a call or has nothing to say: no answer allows one. */
public interface Gatekeeper {
    Optional<Refusal> check(Caller caller, ToolCall call);

    /** For where there is no service, and so no record, exception or quarantine. */
    static Gatekeeper alone(GuardPolicy policy, Clock clock) {
        return (caller, call) -> Verdicts.decide(policy, call, null)
                .map(objection -> objection.against(caller, call, null, UUID.randomUUID(), clock.instant()));
    }
}
