package io.reviewloop.discovery;

import io.reviewloop.discovery.Activity.Kind;
import io.reviewloop.model.Coverage;
import io.reviewloop.model.Language;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.model.ShellCommand.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Steps that run in order, each with its role.
 *
 * @param filters the patterns of a workflow's {@code paths}
 */
record Job(String source, List<Task> tasks, List<String> filters) {
    /** {@code scopes} is what a test or lint step checks. */
    record Task(Step step, Role role, List<Activity> activities, List<Scope> scopes) {}

    List<Scope> tested() {
        return tasks.stream()
                .filter(task -> task.role() == Role.TEST)
                .flatMap(task -> task.scopes().stream())
                .toList();
    }

    /** The folder whose virtual environment the job uses, if it runs Python outside uv or Poetry. */
    Optional<String> pythonFolder() {
        boolean needed = tasks.stream()
                .flatMap(task -> task.activities().stream().map(activity -> Map.entry(task, activity)))
                .anyMatch(each -> each.getValue().line().matches("(?s)(pip|uv pip) .*")
                        || (each.getValue().language().equals(Optional.of(Language.PYTHON))
                                && each.getKey().step().script().startsWith("python ")));
        return tasks.stream()
                .flatMap(task -> task.scopes().stream())
                .map(Scope::folder)
                .findFirst()
                .filter(folder -> needed);
    }

    /** Steps that check different files become jobs of their own, each with the setup that comes before it. */
    List<ShellCommand> commands(Scopes scopes) {
        Map<Coverage, List<Integer>> groups = new LinkedHashMap<>();
        for (int index = 0; index < tasks.size(); index++) {
            if (tasks.get(index).role() != Role.SETUP) {
                groups.computeIfAbsent(scopes.coverage(tasks.get(index).scopes(), filters), key -> new ArrayList<>())
                        .add(index);
            }
        }
        List<ShellCommand> commands = new ArrayList<>();
        groups.forEach((coverage, members) -> {
            pythonFolder()
                    .ifPresent(folder -> commands.add(
                            command(new Step(PythonProjects.createEnvironment(folder), ""), Role.SETUP, coverage)));
            for (int index = 0; index <= members.get(members.size() - 1); index++) {
                Task task = tasks.get(index);
                if (task.role() == Role.SETUP || members.contains(index)) {
                    commands.add(command(task.step(), task.role(), coverage));
                }
            }
        });
        return commands;
    }

    private ShellCommand command(Step step, Role role, Coverage coverage) {
        Map<String, String> env = new TreeMap<>(step.env());
        if (step.script().contains("uv pip") && !does("uv (venv|sync).*")) {
            pythonFolder().ifPresent(folder -> env.put("VIRTUAL_ENV", PythonProjects.environment(folder)));
        }
        if (does("bundle(?: install.*)?")) {
            // The system's gems are read-only.
            env.putIfAbsent("BUNDLE_PATH", "$RUNNER_TEMP/bundle");
        }
        return new ShellCommand(step.script(), source, role, step.folder(), coverage, env, step.interpreter());
    }

    private boolean does(String install) {
        return tasks.stream()
                .flatMap(task -> task.activities().stream())
                .anyMatch(
                        activity -> activity.is(Kind.INSTALL) && activity.line().matches(install));
    }
}
