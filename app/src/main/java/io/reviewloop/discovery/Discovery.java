package io.reviewloop.discovery;

import static java.util.stream.Collectors.joining;

import io.reviewloop.discovery.Tool.Role;
import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.Commands;
import io.reviewloop.model.ShellCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a repository's commands from the first of these that tests anything: its workflows, its guides, its build files. */
public final class Discovery {
    /** Make comes last, since it mostly wraps one of the others. */
    private static final List<Tool> TOOLS =
            List.of(new Maven(), new Gradle(), new Node(), new Python(), new Go(), new Cargo(), new Make());

    private static final Pattern BUILD_FILE = Pattern.compile(
            "pom\\.xml|(build|settings)\\.gradle(\\.kts)?|package\\.json|pyproject\\.toml|setup\\.cfg|tox\\.ini|requirements(-dev|-test)?\\.txt|Cargo\\.toml|(GNUm|[Mm])akefile");

    private final BaseFiles files;
    private final List<Tool> tools;

    private Discovery(BaseFiles files) {
        this.files = files;
        this.tools = TOOLS.stream().filter(tool -> tool.isUsedIn(files)).toList();
    }

    /** Whether a file's content matters, and not just that it is there. */
    public static boolean reads(String path) {
        return BUILD_FILE.matcher(path).matches()
                || Workflows.PATH.matcher(path).matches()
                || Guides.isGuide(path);
    }

    public static Commands of(BaseFiles files, boolean confined) {
        Map<String, String> plain = new HashMap<>();
        files.contents()
                .forEach((path, text) ->
                        plain.put(path, text.replace("\uFEFF", "").replaceAll("\r\n?", "\n")));
        return new Discovery(new BaseFiles(plain, files.executables())).commands();
    }

    private Commands commands() {
        List<ShellCommand> verify = Stream.<Supplier<List<ShellCommand>>>of(
                        this::fromWorkflows, this::fromGuides, this::fromBuildFiles)
                .map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        String workflows = Workflows.paths(files).map(files::text).collect(joining("\n"));
        List<ShellCommand> format = tools.stream()
                .filter(tool -> verify.stream()
                        .anyMatch(command -> roleOf(command, tool).isPresent()))
                .flatMap(tool -> tool.completed(tool.format(files, workflows), files).stream())
                .toList();
        return new Commands(completed(verify), format);
    }

    /** For each tool, the first job that tests with it, with the steps that prepare and check. */
    private List<ShellCommand> fromWorkflows() {
        List<List<ShellCommand>> jobs = Workflows.jobsIn(files);
        Map<String, ShellCommand> found = new LinkedHashMap<>();
        tools.stream()
                .flatMap(tool -> jobs.stream()
                        .filter(job -> job.stream().anyMatch(command -> tests(command, tool)))
                        .limit(1))
                .flatMap(List::stream)
                .filter(command ->
                        tools.stream().anyMatch(tool -> roleOf(command, tool).isPresent()))
                .forEach(command -> found.putIfAbsent(command.text(), command));
        return List.copyOf(found.values());
    }

    /** A guide lists alternatives, so only its first way to test with each tool is taken. */
    private List<ShellCommand> fromGuides() {
        List<ShellCommand> shown = tools.isEmpty() ? List.of() : Guides.commandsIn(files);
        return byEachTool(tool ->
                shown.stream().filter(command -> tests(command, tool)).limit(1).toList());
    }

    private List<ShellCommand> fromBuildFiles() {
        return byEachTool(tool -> tool.conventional(files));
    }

    private List<ShellCommand> byEachTool(Function<Tool, List<ShellCommand>> source) {
        List<ShellCommand> found = new ArrayList<>();
        for (Tool tool : tools) {
            if (found.isEmpty() || !(tool instanceof Make)) {
                found.addAll(source.apply(tool));
            }
        }
        return found;
    }

    private List<ShellCommand> completed(List<ShellCommand> commands) {
        List<ShellCommand> all = commands;
        for (Tool tool : tools) {
            all = tool.completed(all, files);
        }
        return all;
    }

    private boolean tests(ShellCommand command, Tool tool) {
        return roleOf(command, tool).equals(Optional.of(Role.TEST));
    }

    private Optional<Role> roleOf(ShellCommand command, Tool tool) {
        return tool.roleOf(Scripts.withoutAssignments(command.text()), files);
    }
}
