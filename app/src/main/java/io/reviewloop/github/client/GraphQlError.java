package io.reviewloop.github.client;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.client.GitHubException.Kind;
import io.reviewloop.platform.messages.TextFormat;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One error in a GraphQL response. Spring's own error type drops GitHub's {@code type} member. */
record GraphQlError(
        @Nullable String type,
        @Nullable String message,
        @Nullable List<Object> path) {
    private static final List<String> OPTIONAL_FIELDS = List.of(
            // A team is hidden without the Members permission, but ReviewLoop only looks for bots.
            "requestedReviewer",
            // Needs access to Actions. Without this field, a check run supersedes only runs of its own check suite.
            "workflowRun",
            // Annotations only add detail to a failed check's output.
            "annotations",
            // Without this field, ReviewLoop assumes that it cannot push to a fork unless maintainers may edit it.
            "viewerPermission");

    boolean isMissing() {
        return hasType("NOT_FOUND");
    }

    boolean isHidden() {
        return hasType("NOT_FOUND", "FORBIDDEN");
    }

    boolean isForbidden() {
        return hasType("FORBIDDEN", "INSUFFICIENT_SCOPES");
    }

    boolean isRateLimit() {
        return hasType("RATE_LIMITED", "RATE_LIMIT")
                || GitHubApiAccess.mentionsRateLimit(requireNonNullElse(message, ""));
    }

    /** Returns whether the query was too expensive, so that a smaller one would succeed. */
    boolean isTooLarge() {
        return hasType("RESOURCE_LIMITS_EXCEEDED");
    }

    /** Every other field affects what is written or counts as done, so a response that lacks one is not used. */
    boolean isAboutOptionalField() {
        return isForbidden() && OPTIONAL_FIELDS.stream().anyMatch(this::pathContains);
    }

    boolean isServerFailure() {
        return isTooLarge()
                || hasType("INTERNAL", "SERVICE_UNAVAILABLE", "TIMEOUT")
                || messageAsSentence().startsWith("Something went wrong");
    }

    private boolean hasType(String... types) {
        return Arrays.asList(types).contains(type);
    }

    boolean pathContains(String field) {
        return path != null && path.contains(field);
    }

    boolean isAt(Object... pathPrefix) {
        return path != null
                && path.size() >= pathPrefix.length
                && path.subList(0, pathPrefix.length).equals(List.of(pathPrefix));
    }

    /** Returns whether the error concerns one item of this list rather than the whole list. */
    boolean isInItemOf(Object... list) {
        return path != null && path.size() > list.length && isAt(list);
    }

    String messageAsSentence() {
        return TextFormat.asSentence(TextFormat.truncate(requireNonNullElse(message, "no reason given"), 300));
    }

    /** {@code remedy} is the advice to show if the credential lacks a permission. */
    GitHubException toException(String remedy) {
        if (isMissing()) {
            String advice = " Check that it exists and that the token can see it.";
            return new GitHubException(Kind.NOT_FOUND, "GitHub says: " + messageAsSentence() + advice);
        }
        if (isForbidden()) {
            return GitHubApiAccess.forbidden(messageAsSentence(), remedy);
        }
        return isServerFailure()
                ? new GitHubException(Kind.UNAVAILABLE, "GitHub reported a server error: " + messageAsSentence())
                : new GitHubException(Kind.REJECTED, "GitHub rejected the call: " + messageAsSentence());
    }
}
