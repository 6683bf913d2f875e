package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.CommandCoverage;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.build.ShellCommand.Role;
import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Steps that run in order, each with its role. {@code filters} are the patterns of a workflow's {@code paths}. */
record DiscoveredJob(String source, List<Task> tasks, List<String> filters) {
    /** {@code scopes} is what a test or lint step checks. */
    record Task(ScriptStep step, Role role, List<CommandActivity> activities, List<CheckedScope> scopes) {
        boolean needsVirtualEnvironment() {
            boolean callsPython = step.script().startsWith("python ");
            return activities.stream()
                    .anyMatch(
                            each -> each.matches("(?s)(pip|uv pip) .*") || (callsPython && each.isIn(Language.PYTHON)));
        }
    }

    List<CheckedScope> testedScopes() {
        return tasks.stream()
                .filter(task -> task.role() == Role.TEST)
                .flatMap(task -> task.scopes().stream())
                .toList();
    }

    /** The folder whose virtual environment the job uses, if it runs Python outside uv or Poetry. */
    Optional<String> pythonFolder() {
        boolean needed = tasks.stream().anyMatch(Task::needsVirtualEnvironment);
        return tasks.stream()
                .flatMap(task -> task.scopes().stream())
                .map(CheckedScope::folder)
                .findFirst()
                .filter(folder -> needed);
    }

    /** Steps that check different files become separate jobs, each with the setup steps that precede it. */
    List<ShellCommand> commands(CheckedScopeResolver scopes) {
        Map<CommandCoverage, List<Integer>> groups = new LinkedHashMap<>();
        for (int index = 0; index < tasks.size(); index++) {
            if (tasks.get(index).role() != Role.SETUP) {
                groups.computeIfAbsent(scopes.coverage(tasks.get(index).scopes(), filters), key -> new ArrayList<>())
                        .add(index);
            }
        }
        List<ShellCommand> commands = new ArrayList<>();
        groups.forEach((coverage, members) -> {
            pythonFolder()
                    .map(folder -> new ScriptStep(PythonProjectReader.createEnvironment(folder), ""))
                    .ifPresent(step -> commands.add(command(step, Role.SETUP, coverage)));
            for (int index = 0; index <= members.get(members.size() - 1); index++) {
                Task task = tasks.get(index);
                if (task.role() == Role.SETUP || members.contains(index)) {
                    commands.add(command(task.step(), task.role(), coverage));
                }
            }
        });
        return commands;
    }

    private ShellCommand command(ScriptStep step, Role role, CommandCoverage coverage) {
        Map<String, String> env = new TreeMap<>(step.env());
        if (step.script().contains("uv pip") && !runsInstall("uv (venv|sync).*")) {
            pythonFolder()
                    .ifPresent(folder -> env.put("VIRTUAL_ENV", PythonProjectReader.virtualEnvironmentPath(folder)));
        }
        if (runsInstall("bundle(?: install.*)?")) {
            // The system's gems are read-only.
            env.putIfAbsent("BUNDLE_PATH", "$RUNNER_TEMP/bundle");
        }
        return new ShellCommand(step.script(), source, role, step.folder(), coverage, env, step.interpreter());
    }

    private boolean runsInstall(String install) {
        return tasks.stream()
                .flatMap(task -> task.activities().stream())
                .anyMatch(activity -> activity.is(Kind.INSTALL) && activity.matches(install));
    }
}
