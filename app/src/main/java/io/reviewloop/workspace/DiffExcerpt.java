package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Shortens a pull request's diff for a prompt, and says what is missing. */
public final class DiffExcerpt {
    static final int MAX_LENGTH = 40_000;
    private static final int MAX_NAMED_FILES = 30;

    private record Part(String path, String text) {}

    private DiffExcerpt() {}

    /** A diff that fits is returned as it is, so that all tasks of a round share it and the provider can cache it. */
    public static String of(String diff, Set<String> commentedPaths) {
        String text = TextFormat.replaceNul(diff);
        if (text.length() <= MAX_LENGTH) {
            return text.stripTrailing();
        }
        Map<Boolean, List<Part>> parts = PatchReader.parts(text)
                .map(part -> new Part(PatchReader.file(part).path(), part))
                .sorted(Comparator.comparingInt(part -> part.text().length()))
                .collect(Collectors.partitioningBy(part -> commentedPaths.contains(part.path())));
        List<Part> commented = requireNonNull(parts.get(true));
        var excerpt = new StringBuilder();
        List<String> incomplete = new ArrayList<>();
        for (int i = 0; i < commented.size(); i++) {
            Part part = commented.get(i);
            int share = (MAX_LENGTH - excerpt.length()) / (commented.size() - i);
            excerpt.append(TextFormat.truncate(part.text(), share));
            if (part.text().length() > share) {
                excerpt.append('\n');
                incomplete.add(part.path());
            }
        }
        for (Part part : requireNonNull(parts.get(false))) {
            if (excerpt.length() + part.text().length() <= MAX_LENGTH) {
                excerpt.append(part.text());
            } else {
                incomplete.add(part.path());
            }
        }
        return "%s\nThe diff is cut short or left out for %s: %s"
                .formatted(
                        excerpt,
                        TextFormat.count(incomplete.size(), "changed file"),
                        incomplete.stream()
                                .limit(MAX_NAMED_FILES)
                                .map(path -> TextFormat.truncate(path, 200))
                                .collect(Collectors.joining(", ")));
    }
}
