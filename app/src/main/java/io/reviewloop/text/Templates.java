package io.reviewloop.text;

import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Mustache over maps and lists only. A repository's template can reach no object of ours. */
public final class Templates {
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

    private Templates() {}

    /** Renders a file of templates/. */
    public static String render(String name, Map<String, ?> values) {
        return BUILT_IN.computeIfAbsent(name, key -> MUSTACHE.compile(Resources.read("templates/" + key)))
                .execute(values)
                .strip();
    }

    static String renderSource(String source, Map<String, ?> values) {
        return MUSTACHE.compile(source).execute(values).strip();
    }
}
