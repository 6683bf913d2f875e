package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.model.Prose;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the errors of a GraphQL answer. Spring's own type drops GitHub's {@code type} member. */
record ApiError(
        @Nullable String type,
        @Nullable String message,
        @Nullable List<Object> path) {
    private static final List<String> OPTIONAL_FIELDS = List.of(
            // A team is hidden without the Members permission. Only Copilot is looked for among the reviewers.
            "requestedReviewer",
            // It needs access to Actions. Without it, a run supersedes only those of its own check suite.
            "workflowRun",
            // They only add to a failed check's output.
            "annotations",
            // Without it a fork counts as not ours to push to, unless maintainers may edit it.
            "viewerPermission");

    boolean isMissing() {
        return is("NOT_FOUND");
    }

    /** Gone, or kept from this credential. */
    boolean isHidden() {
        return is("NOT_FOUND", "FORBIDDEN");
    }

    boolean isForbidden() {
        return is("FORBIDDEN", "INSUFFICIENT_SCOPES");
    }

    boolean isRateLimit() {
        return is("RATE_LIMITED", "RATE_LIMIT") || Access.namesRateLimit(requireNonNullElse(message, ""));
    }

    /** GitHub would answer a query that asks for less. */
    boolean isTooLarge() {
        return is("RESOURCE_LIMITS_EXCEEDED");
    }

    /**
     * Whether the credential is refused a field that ReviewLoop can do without. Every other field decides what is
     * written or what counts as done, so an answer that lacks one is not used.
     */
    boolean isAboutOptionalField() {
        return isForbidden() && OPTIONAL_FIELDS.stream().anyMatch(this::passesThrough);
    }

    boolean isBreakdown() {
        return isTooLarge()
                || is("INTERNAL", "SERVICE_UNAVAILABLE", "TIMEOUT")
                || sentence().startsWith("Something went wrong");
    }

    private boolean is(String... types) {
        return Arrays.asList(types).contains(type);
    }

    boolean passesThrough(String field) {
        return path != null && path.contains(field);
    }

    /** Whether it is about this place, or something in it. */
    boolean isAt(Object... place) {
        return path != null
                && path.size() >= place.length
                && path.subList(0, place.length).equals(List.of(place));
    }

    /** Whether it is about one item of this list, and not about the list as a whole. */
    boolean isInItemOf(Object... list) {
        return path != null && path.size() > list.length && isAt(list);
    }

    String sentence() {
        return Prose.sentence(Prose.clip(requireNonNullElse(message, "no reason given"), 300));
    }

    /** @param remedy for what the credential is refused */
    GitHubException toException(String remedy) {
        if (isMissing()) {
            return new GitHubException(
                    Kind.NOT_FOUND,
                    "GitHub says: %s Check that it exists and that the token can see it.".formatted(sentence()));
        }
        if (isForbidden()) {
            return Access.forbidden(sentence(), remedy);
        }
        return isBreakdown()
                ? new GitHubException(Kind.UNAVAILABLE, "GitHub failed while answering: " + sentence())
                : new GitHubException(Kind.REJECTED, "GitHub rejected the call: " + sentence());
    }
}
