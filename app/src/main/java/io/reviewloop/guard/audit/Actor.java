package io.reviewloop.guard.audit;

/**
 * The person or agent who made a decision about a loop.
 *
 * @param name the name that the audit record shows
 * @param agent whether the actor is an agent that calls over MCP with somebody's token
 */
public record Actor(String name, boolean agent) {
    public static Actor person(String name) {
        return new Actor(name, false);
    }

    /** Describes the actor in text that is posted on GitHub, which must not name a token. */
    public static String publicName(boolean agent) {
        return agent ? "an agent" : "a person";
    }

    public String publicName() {
        return publicName(agent);
    }

    public AuditEvent auditEvent(String summary) {
        return AuditEvent.of(agent ? AuditEvent.Kind.AGENT : AuditEvent.Kind.PERSON, name, summary);
    }
}
