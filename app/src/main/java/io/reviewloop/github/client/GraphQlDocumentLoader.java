package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import io.reviewloop.review.Reviewer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.graphql.support.CachingDocumentSource;
import org.springframework.graphql.support.DocumentSource;
import org.springframework.graphql.support.ResourceDocumentSource;

/** Loads a document from {@code graphql-documents/}, with the fragments that it spreads. */
final class GraphQlDocumentLoader {
    private static final Pattern SPREAD = Pattern.compile("\\.\\.\\.([A-Z]\\w*)");

    private static final DocumentSource FILES = new CachingDocumentSource(new ResourceDocumentSource(
            List.of(new ClassPathResource("graphql-documents/", GraphQlDocumentLoader.class.getClassLoader())),
            List.of(".graphql")));

    private GraphQlDocumentLoader() {}

    /** One unknown field fails a whole document, so {@code fields} must be null for a host that does not have them. */
    static String load(String name, Reviewer.@Nullable SchemaFields fields) {
        var text = new StringBuilder();
        Set<String> included = new HashSet<>();
        Deque<String> todo = new ArrayDeque<>(List.of(name));
        while (!todo.isEmpty()) {
            String part = requireNonNull(FILES.getDocument(todo.pop()).block());
            text.append(part);
            SPREAD.matcher(part)
                    .results()
                    .map(spread -> "fragments/" + spread.group(1))
                    .filter(included::add)
                    .forEach(todo::add);
        }
        String document = text.toString();
        return fields == null
                ? document
                : document.replace("#byReviewer", "byReviewer: " + fields.authorship())
                        .replace("#effort", "effort: " + fields.effort())
                        .replace("#severity", fields.severity() == null ? "" : "severity: " + fields.severity());
    }
}
