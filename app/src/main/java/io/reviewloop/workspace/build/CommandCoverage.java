package io.reviewloop.workspace.build;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Glob;
import io.reviewloop.workspace.Language;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The files that a command checks.
 *
 * @param paths patterns for {@link Glob#coversIgnoringCase}; empty means the whole repository
 * @param languages empty means all. A change to a file in no known language also makes the command run
 */
public record CommandCoverage(List<String> paths, List<Language> languages) {
    public static final CommandCoverage EVERYTHING = new CommandCoverage(List.of(), List.of());

    /** The folder "" is the whole repository. */
    public static CommandCoverage ofFolder(String folder, List<Language> languages) {
        return new CommandCoverage(folder.isEmpty() ? List.of() : List.of("/" + folder + "/"), languages);
    }

    public boolean includes(String file) {
        return (paths.isEmpty() || paths.stream().anyMatch(pattern -> Glob.coversIgnoringCase(pattern, file)))
                && (languages.isEmpty()
                        || Language.of(file).map(languages::contains).orElse(true));
    }

    /** Whether passing tests say something about the file. Tests for one language say nothing about a script or SQL. */
    public boolean verifies(String file) {
        return includes(file) && (languages.isEmpty() || Language.of(file).isPresent() || Language.isData(file));
    }

    /** Returns a description such as "go files in /api/". */
    public String describe() {
        String which = languages.isEmpty()
                ? "all"
                : languages.stream()
                        .map(language -> language.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", "));
        return paths.isEmpty() ? which + " files" : "%s files in %s".formatted(which, TextFormat.list(paths));
    }
}
