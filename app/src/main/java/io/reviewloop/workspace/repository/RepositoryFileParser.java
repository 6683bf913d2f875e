package io.reviewloop.workspace.repository;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.TextDecoder;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.settings.YamlValue;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerRolesParser;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.CommandCoverage;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.repository.RepositorySettings.HumanThreads;
import io.reviewloop.workspace.repository.RepositorySettings.MergeGuard;
import io.reviewloop.workspace.repository.RepositorySettings.Suggestions;
import io.reviewloop.workspace.repository.RepositorySettings.Unverified;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses {@code .github/reviewloop.yml}. Every error is a {@link Problem} that names the line and the remedy. */
public final class RepositoryFileParser {
    public static final List<String> PATHS = List.of(".github/reviewloop.yml", ".github/reviewloop.yaml");

    private static final int MAX_BYTES = 64 * 1024;
    private static final List<String> KEYS = Lists.ofWords("""
            verify format unverified protected-paths human-threads suggestions merge-guard rerun-checks effort rubric
            templates converge-on fix-checks reviewers
            """);

    private RepositoryFileParser() {}

    public static void checkSize(String path, long bytes) {
        if (bytes > MAX_BYTES) {
            throw Problem.invalid("%s has %d bytes, and the limit is 64 KiB. Move long commands into a script."
                    .formatted(path, bytes));
        }
    }

    public static RepositorySettings parse(String path, byte[] content) {
        var fields = YamlValue.parse(path, decode(path, content)).fields(KEYS);
        RepositorySettings defaults = RepositorySettings.DEFAULTS;
        return new RepositorySettings(
                new BuildCommands(
                        commands(fields.get("verify"), ShellCommand.Role.TEST),
                        commands(fields.get("format"), ShellCommand.Role.FORMAT)),
                fields.get("unverified").asEnum(Unverified.class).orElse(defaults.unverified()),
                pathPatterns(fields.get("protected-paths")),
                fields.get("human-threads").asEnum(HumanThreads.class).orElse(defaults.humanThreads()),
                fields.get("suggestions").asEnum(Suggestions.class).orElse(defaults.suggestions()),
                fields.get("merge-guard").asEnum(MergeGuard.class).orElse(defaults.mergeGuard()),
                fields.get("converge-on")
                        .asEnum(RepositorySettings.ConvergeOn.class)
                        .orElse(defaults.convergeOn()),
                fields.get("fix-checks")
                        .asEnum(RepositorySettings.FixChecks.class)
                        .orElse(defaults.fixChecks()),
                fields.get("rerun-checks").items().stream().map(YamlValue::text).toList(),
                fields.get("effort").asEnum(Effort.class).orElse(null),
                Rubric.readRepositoryRules(fields.get("rubric")),
                templates(fields.get("templates")),
                reviewers(fields.get("reviewers")));
    }

    private static ReviewerRoles reviewers(YamlValue mapping) {
        ReviewerRoles roles = ReviewerRoles.NONE;
        for (var entry : mapping.entries("copilot: required")) {
            YamlValue key = entry.getKey();
            String name = key.text();
            ReviewerRole role = entry.getValue()
                    .asEnum(ReviewerRole.class)
                    .orElseThrow(() ->
                            key.error("this reviewer has no value. Use one of [required, optional, answer, ignore]."));
            try {
                roles = ReviewerRolesParser.add(roles, name, role);
            } catch (Problem invalid) {
                throw key.error(String.valueOf(invalid.getMessage()));
            }
        }
        return roles;
    }

    private static @Nullable List<ShellCommand> commands(YamlValue list, ShellCommand.Role role) {
        return list.isAbsent()
                ? null
                : list.items().stream().map(item -> command(item, role)).toList();
    }

    /** A command covers its working directory, unless it lists {@code paths}, which start at the repository's root. */
    private static ShellCommand command(YamlValue item, ShellCommand.Role role) {
        // YAML also reads "echo a: b" as a mapping. Treat that as a plain command, so that the error advises quoting
        // it.
        if (!item.isMappingWithSimpleKeys()) {
            return command(item, role, "", CommandCoverage.EVERYTHING);
        }
        var fields = item.fields(List.of("run", "working-directory", "paths"));
        if (fields.get("run").isAbsent()) {
            throw item.error("this entry has no `run`. Add the command, as in `run: npm test`.");
        }
        String folder = fields.get("working-directory").orElse("", RepositoryFileParser::workingDirectory);
        List<String> paths = pathPatterns(fields.get("paths"));
        var coverage =
                paths.isEmpty() ? CommandCoverage.ofFolder(folder, List.of()) : new CommandCoverage(paths, List.of());
        return command(fields.get("run"), role, folder, coverage);
    }

    private static ShellCommand command(
            YamlValue text, ShellCommand.Role role, String folder, CommandCoverage coverage) {
        String script = TextFormat.replaceNul(text.text());
        return new ShellCommand(script, text.file(), role, folder, coverage, Map.of(), ShellCommand.Interpreter.SH);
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

    private static String decode(String path, byte[] content) {
        try {
            return TextDecoder.decode(content);
        } catch (IOException e) {
            throw Problem.invalid("%s is not UTF-8. Save it again in that encoding.".formatted(path));
        }
    }

    private static List<String> pathPatterns(YamlValue list) {
        return list.items().stream().map(RepositoryFileParser::pathPattern).toList();
    }

    /** Rejects unsupported glob syntax, which would silently match nothing. */
    private static String pathPattern(YamlValue item) {
        String pattern = item.text();
        if (pattern.startsWith("!") || pattern.contains("{") || pattern.contains(",") || pattern.contains("\n")) {
            throw item.error(
                    "a path can use * and ?, but no `!`, braces or commas. Give each pattern a list item of its own.");
        }
        return pattern;
    }

    private static Map<String, String> templates(YamlValue mapping) {
        var fields = mapping.fields(ReplyTemplates.NAMES);
        Map<String, String> templates = new TreeMap<>();
        for (String name : ReplyTemplates.NAMES) {
            YamlValue template = fields.get(name);
            if (!template.isAbsent()) {
                ReplyTemplates.findTemplateError(template.text()).ifPresent(templateError -> {
                    throw template.error("the template `%s` cannot be used. %s".formatted(name, templateError));
                });
                templates.put(name, template.text());
            }
        }
        return Collections.unmodifiableMap(templates);
    }
}
