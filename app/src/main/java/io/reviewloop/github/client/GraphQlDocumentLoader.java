package io.reviewloop.github.client;

import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.review.Reviewer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads a document from {@code graphql-documents/}, with the fragments that it spreads. */
final class GraphQlDocumentLoader {
    private static final Pattern SPREAD = Pattern.compile("\\.\\.\\.([A-Z]\\w*)");

    private static final Map<String, String> WITH_FRAGMENTS = new ConcurrentHashMap<>();

    private GraphQlDocumentLoader() {}

    /** One unknown field fails a whole document, so {@code fields} must be null for a host that does not have them. */
    static String load(String name, Reviewer.@Nullable SchemaFields fields) {
        String document = WITH_FRAGMENTS.computeIfAbsent(name, GraphQlDocumentLoader::readWithFragments);
        return fields == null
                ? document
                : document.replace("#byReviewer", "byReviewer: " + fields.authorship())
                        .replace("#effort", "effort: " + fields.effort())
                        .replace("#severity", fields.severity() == null ? "" : "severity: " + fields.severity());
    }

    private static String readWithFragments(String name) {
        var text = new StringBuilder();
        Set<String> included = new HashSet<>();
        Deque<String> todo = new ArrayDeque<>(List.of(name));
        while (!todo.isEmpty()) {
            String part = BundledResources.read("graphql-documents/" + todo.pop() + ".graphql");
            text.append(part);
            SPREAD.matcher(part)
                    .results()
                    .map(spread -> "fragments/" + spread.group(1))
                    .filter(included::add)
                    .forEach(todo::add);
        }
        return text.toString();
    }
}
