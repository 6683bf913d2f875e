package io.reviewloop.github.client;

import java.util.List;

/** Lets the simulation ask how the client treats a response in which one field is forbidden. */
public final class PartialResponseFixtures {
    private PartialResponseFixtures() {}

    public static boolean isUsableWithout(String field) {
        return new GraphQlError("FORBIDDEN", "Resource not accessible", List.of("node", field)).isAboutOptionalField();
    }

    public static GitHubException refusal() {
        return new GitHubException(GitHubException.Kind.FORBIDDEN, "GitHub refused a field.");
    }
}
