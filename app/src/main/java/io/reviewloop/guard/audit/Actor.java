package io.reviewloop.guard.audit;

/** Who made a decision about a loop, as the audit record names them. An agent calls over MCP with a person's token. */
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
