package io.reviewloop.config;

import io.reviewloop.model.Commands;
import io.reviewloop.model.Coverage;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.RepositoryRules.HumanThreads;
import io.reviewloop.model.RepositoryRules.Suggestions;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.text.Replies;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads {@code .github/reviewloop.yml}. Every fault is a {@link Problem} that names the line and the remedy. */
public final class RepositoryFile {
    public static final List<String> PATHS = List.of(".github/reviewloop.yml", ".github/reviewloop.yaml");

    private static final int LARGEST = 64 * 1024;
    private static final List<String> KEYS = List.of(
            "verify",
            "format",
            "unverified",
            "protected-paths",
            "human-threads",
            "suggestions",
            "merge-guard",
            "rerun-checks",
            "effort",
            "rubric",
            "templates");

    private RepositoryFile() {}

    public static void checkSize(String path, long bytes) {
        if (bytes > LARGEST) {
            throw Problem.invalid("%s has %d bytes, and the limit is 64 KiB. Move long commands into a script."
                    .formatted(path, bytes));
        }
    }

    public static RepositoryRules parse(String path, byte[] content) {
        var fields = YamlValue.parse(path, decode(path, content)).fields(KEYS);
        RepositoryRules defaults = RepositoryRules.DEFAULTS;
        return new RepositoryRules(
                new Commands(
                        commands(fields.get("verify"), ShellCommand.Role.TEST),
                        commands(fields.get("format"), ShellCommand.Role.FORMAT)),
                fields.get("unverified")
                        .choice(RepositoryRules.Unverified.class)
                        .orElse(defaults.unverified()),
                fields.get("protected-paths").items().stream()
                        .map(RepositoryFile::pathPattern)
                        .toList(),
                fields.get("human-threads").choice(HumanThreads.class).orElse(defaults.humanThreads()),
                fields.get("suggestions").choice(Suggestions.class).orElse(defaults.suggestions()),
                fields.get("merge-guard")
                        .choice(RepositoryRules.MergeGuard.class)
                        .orElse(defaults.mergeGuard()),
                fields.get("rerun-checks").items().stream().map(YamlValue::text).toList(),
                fields.get("effort").choice(Effort.class).orElse(null),
                Rubric.readExtra(fields.get("rubric")),
                templates(fields.get("templates")));
    }

    private static @Nullable List<ShellCommand> commands(YamlValue list, ShellCommand.Role role) {
        return list.isAbsent()
                ? null
                : list.items().stream().map(item -> command(item, role)).toList();
    }

    /** A command covers its working directory, unless it names paths. Those start at the top of the repository. */
    private static ShellCommand command(YamlValue item, ShellCommand.Role role) {
        // "echo a: b" is a mapping to YAML too, and gets the advice to quote it.
        if (!item.isMappingOfWords()) {
            return command(item, role, "", Coverage.EVERYTHING);
        }
        var fields = item.fields(List.of("run", "working-directory", "paths"));
        if (fields.get("run").isAbsent()) {
            throw item.error("this entry has no `run`. Add the command, as in `run: npm test`.");
        }
        String folder = fields.get("working-directory").or("", RepositoryFile::workingDirectory);
        List<String> paths = fields.get("paths").items().stream()
                .map(RepositoryFile::pathPattern)
                .toList();
        return command(
                fields.get("run"),
                role,
                folder,
                paths.isEmpty() ? Coverage.ofFolder(folder, List.of()) : new Coverage(paths, List.of()));
    }

    private static ShellCommand command(YamlValue text, ShellCommand.Role role, String folder, Coverage coverage) {
        return new ShellCommand(
                Prose.storable(text.text()),
                text.file(),
                role,
                folder,
                coverage,
                Map.of(),
                ShellCommand.Interpreter.SH);
    }

    private static String workingDirectory(YamlValue value) {
        String text = value.text().replace('\\', '/');
        List<String> names = Stream.of(text.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        if (text.matches("(?s)([/~]|[A-Za-z]:).*|.*[*?\\p{Cc}].*") || names.contains("..")) {
            throw value.error(
                    "`working-directory` must be one folder inside the repository, such as `web` or `services/api`.");
        }
        return String.join("/", names);
    }

    /** UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell writes. */
    private static String decode(String path, byte[] content) {
        var text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        } catch (IOException e) {
            throw Problem.invalid("%s is not UTF-8. Save it again in that encoding.".formatted(path));
        }
        return text.toString();
    }

    /** These would match nothing, and nobody would be told. */
    private static String pathPattern(YamlValue item) {
        String pattern = item.text();
        if (pattern.startsWith("!") || pattern.contains("{") || pattern.contains(",") || pattern.contains("\n")) {
            throw item.error(
                    "a path can use * and ?, but no `!`, braces or commas. Give each pattern a list item of its own.");
        }
        return pattern;
    }

    private static Map<String, String> templates(YamlValue mapping) {
        var fields = mapping.fields(Replies.TEMPLATES);
        Map<String, String> templates = new TreeMap<>();
        for (String name : Replies.TEMPLATES) {
            YamlValue template = fields.get(name);
            if (!template.isAbsent()) {
                Replies.faultIn(template.text()).ifPresent(fault -> {
                    throw template.error("the template `%s` cannot be used. %s".formatted(name, fault));
                });
                templates.put(name, template.text());
            }
        }
        return Collections.unmodifiableMap(templates);
    }
}
