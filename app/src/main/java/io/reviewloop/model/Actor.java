package io.reviewloop.model;

/**
 * Who decides on a loop's course.
 *
 * @param name as the record names them
 * @param agent whether it is an agent that calls over MCP, with somebody's token
 */
public record Actor(String name, boolean agent) {
    public static Actor person(String name) {
        return new Actor(name, false);
    }

    /** For text that is posted on GitHub, which must not name a token. */
    public static String inPublic(boolean agent) {
        return agent ? "an agent" : "a person";
    }

    public String inPublic() {
        return inPublic(agent);
    }

    public Deed did(String summary) {
        return Deed.of(agent ? Deed.Kind.AGENT : Deed.Kind.PERSON, name, summary);
    }
}
