package io.reviewloop.github;

import java.util.List;

/** Lets the simulation ask what the client does with an answer in which one field is refused. */
public final class PartialAnswers {
    private PartialAnswers() {}

    public static boolean isUsableWithout(String field) {
        return new ApiError("FORBIDDEN", "Resource not accessible", List.of("node", field)).isAboutOptionalField();
    }

    public static GitHubException refusal() {
        return new GitHubException(GitHubException.Kind.FORBIDDEN, "GitHub refused a field.");
    }
}
