package io.reviewloop.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A repository's {@code .github/reviewloop.yml}.
 *
 * @param rubric rules added to the service's own
 * @param templates reply templates, by name
 */
public record RepositoryRules(
        List<String> verify,
        List<String> format,
        List<String> protectedPaths,
        HumanThreads humanThreads,
        Suggestions suggestions,
        @Nullable Effort effort,
        List<RubricRule> rubric,
        Map<String, String> templates) {
    public static final RepositoryRules DEFAULTS = new RepositoryRules(
            List.of(), List.of(), List.of(), HumanThreads.ESCALATE, Suggestions.SPELLING, null, List.of(), Map.of());

    public enum HumanThreads {
        ESCALATE,
        SILENT,
        TRIAGE
    }

    /** Which suggestion blocks the {@code rules} worker applies. */
    public enum Suggestions {
        SPELLING,
        VERIFIED
    }
}
