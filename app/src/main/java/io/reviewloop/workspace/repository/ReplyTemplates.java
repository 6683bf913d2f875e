package io.reviewloop.workspace.repository;

import com.samskivert.mustache.MustacheException;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The reply templates that a repository may replace, and the values that they can use. */
public final class ReplyTemplates {
    public static final List<String> NAMES =
            List.of("fix", "drift", "partial", "decline", "repeat", "escalate", "description");

    public record Values(
            String location,
            String rule,
            String rationale,
            String summary,
            String commit,
            String verification,
            String log,
            boolean person) {
        public Map<String, Object> toMap() {
            return JsonMapper.shared().convertValue(this, new TypeReference<>() {});
        }
    }

    private ReplyTemplates() {}

    /** Validates a repository's template before any reply depends on it, and returns what is wrong with it. */
    static Optional<String> findTemplateError(String template) {
        Values full = new Values("x", "x", "x", "x", "x", "x", "x", true);
        try {
            // Renders once with every section shown, and once with none.
            TemplateRenderer.renderSource(template, full.toMap());
            TemplateRenderer.renderSource(template, new Values("", "", "", "", "", "", "", false).toMap());
            return Optional.empty();
        } catch (MustacheException | UnsupportedOperationException e) {
            String names = String.join(", ", new TreeSet<>(full.toMap().keySet()));
            return Optional.of("%s A template can use %s."
                    .formatted(TextFormat.asSentence(String.valueOf(e.getMessage())), names));
        }
    }
}
