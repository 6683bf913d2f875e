package io.reviewloop.platform.messages;

import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Renders Mustache. Only maps and lists can be read, so a repository's template cannot reach any of our objects. */
public final class TemplateRenderer {
    private static final Mustache.Compiler MUSTACHE = Mustache.compiler()
            .escapeHTML(false)
            .emptyStringIsFalse(true)
            .strictSections(true)
            .withCollector(new BasicCollector() {
                @Override
                public <K, V> Map<K, V> createFetcherCache() {
                    return new ConcurrentHashMap<>();
                }
            });
    private static final Map<String, Template> BUILT_IN = new ConcurrentHashMap<>();

    private TemplateRenderer() {}

    /** Renders a file of templates/. */
    public static String render(String name, Map<String, ?> values) {
        return BUILT_IN.computeIfAbsent(name, key -> MUSTACHE.compile(BundledResources.read("templates/" + key)))
                .execute(values)
                .strip();
    }

    public static String renderSource(String source, Map<String, ?> values) {
        return MUSTACHE.compile(source).execute(values).strip();
    }
}
