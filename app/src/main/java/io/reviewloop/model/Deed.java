package io.reviewloop.model;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that goes into the record. */
public record Deed(Kind kind, String actor, String summary, Map<String, String> details) {
    public static final String SERVICE = "ReviewLoop";
    /** The operator's own token says nothing of who holds it. */
    public static final String TOKEN_HOLDER = "a holder of the API token";

    public enum Kind {
        TOOL_CALL,
        GUARD,
        TRIAGE,
        PERSON,
        /** What a person could have done, done by an agent over MCP. */
        AGENT,
        TASK,
        WRITE,
        SEAL,
        EXPORT
    }

    public static Deed of(Kind kind, String actor, String summary) {
        return new Deed(kind, actor, summary, Map.of());
    }

    public static Deed write(String summary) {
        return of(Kind.WRITE, SERVICE, summary);
    }

    /** A null is left out. */
    public Deed with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        Map<String, String> more = new HashMap<>(details);
        more.put(name, value.toString());
        return new Deed(kind, actor, summary, Map.copyOf(more));
    }
}
