package io.reviewloop.guard.audit;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event to be written to the audit record. */
public record AuditEvent(Kind kind, String actor, String summary, Map<String, String> details) {
    public static final String SERVICE = "ReviewLoop";
    /** The actor for the operator's token, which does not identify who used it. */
    public static final String TOKEN_HOLDER = "a holder of the API token";

    public enum Kind {
        TOOL_CALL,
        GUARD,
        TRIAGE,
        PERSON,
        /** An action that a person could have taken, taken by an agent over MCP. */
        AGENT,
        TASK,
        WRITE,
        SEAL,
        EXPORT
    }

    public static AuditEvent of(Kind kind, String actor, String summary) {
        return new AuditEvent(kind, actor, summary, Map.of());
    }

    public static AuditEvent write(String summary) {
        return of(Kind.WRITE, SERVICE, summary);
    }

    /** A null value is ignored. */
    public AuditEvent with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        Map<String, String> more = new HashMap<>(details);
        more.put(name, value.toString());
        return new AuditEvent(kind, actor, summary, Map.copyOf(more));
    }
}
