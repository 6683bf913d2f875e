package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.CommandActivity.anyOfKind;
import static java.util.stream.Collectors.joining;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.ShellCommand.Interpreter;
import io.reviewloop.workspace.build.ShellCommand.Role;
import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import io.reviewloop.workspace.discovery.CommandAnalyzer.Line;
import io.reviewloop.workspace.discovery.DiscoveredJob.Task;
import io.reviewloop.workspace.discovery.WorkflowReader.DeclaredJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Selects the workflow jobs that test and lint, and those of their steps that a build can and should run. */
record WorkflowJobSelector(RepositoryIndex repository, CommandAnalyzer analyzer, CheckedScopeResolver scopes) {
    /** Secrets that only raise rate limits, fill caches or send reports. Tests pass without them. */
    private static final Pattern OPTIONAL_SECRET = Pattern.compile(
            "(?i)github_token|gh_token|codecov|coveralls|codacy|sonar|turbo|nx_|develocity|gradle|cache|cc_test|datadog|dd_api|buildpulse");

    /** Arguments that pick a few tests out of the suite. */
    private static final Pattern SELECTION = Pattern.compile(
            "^phpunit.* --(group|filter)[ =]|^pytest.* -[km] (?!not )|^go test.* -(run|fuzz|bench)[ =]|^mvnw?.* -Dtest=(?!!)|^gradlew?.* --tests |^cargo.* --doc\\b");

    private static final Map<String, String> TEMPORARY_INSTALLS = Map.of(
            "npm_config_prefix", "$RUNNER_TEMP",
            "GOBIN", "$RUNNER_TEMP/bin",
            "CARGO_INSTALL_ROOT", "$RUNNER_TEMP",
            "PIPX_HOME", "$RUNNER_TEMP/pipx",
            "PIPX_BIN_DIR", "$RUNNER_TEMP/bin",
            "UV_TOOL_DIR", "$RUNNER_TEMP/uv-tools",
            "UV_TOOL_BIN_DIR", "$RUNNER_TEMP/bin");

    /** A script or target such as test-failpoint, which is probably not the main suite. */
    private static final Pattern NARROW_TARGET =
            Pattern.compile(" test[-:_](?!unit|ci|all|cov|race|run|spec)[\\w:-]+(\\s|$)| \\w+_spec(\\s|$)");

    /** Jobs that test packaging, other projects or an unusual build. They count only if no other job tests the code. */
    private static final Pattern SIDE_JOB = Pattern.compile(
            "(?i)(?<![a-z])(third.party|external|redistribute|wheel|install"
                    + "|packaging|manpages?|containers?|robustness|failpoint|stress|pgo|profiling|old|subset|memray|autotools|out.of.source)(?![a-z])");

    private static final Pattern LINT_JOB = Pattern.compile(
            "(?i)^(?!.*autofix).*(lint|format|fmt|style|check|type|clippy|static|quality|job (ci|build|tests?)$)");

    private record Candidate(DeclaredJob declared, DiscoveredJob job) {
        int penalty() {
            boolean narrow = job.tasks().stream()
                    .filter(task -> task.role() == Role.TEST)
                    .map(task -> task.step().script())
                    .allMatch(NARROW_TARGET.asPredicate());
            return declared.penalty() + (narrow ? 3 : 0);
        }
    }

    /** A job is selected if it runs tests or a linter that no job with a lower penalty runs. */
    List<DiscoveredJob> choose(List<DeclaredJob> written) {
        List<Candidate> candidates = written.stream()
                .flatMap(each -> runnablePartOf(each).map(job -> new Candidate(each, job)).stream())
                .sorted(Comparator.<Candidate, Boolean>comparing(
                                candidate -> candidate.job().testedScopes().isEmpty())
                        .thenComparing(Candidate::penalty))
                .toList();
        List<Candidate> chosen = new ArrayList<>();
        Set<String> linters = new HashSet<>();
        for (Candidate candidate : candidates) {
            DiscoveredJob job = candidate.job();
            boolean tests = job.tasks().stream().anyMatch(task -> addsTests(task, candidate, chosen));
            boolean lints = tests
                    || (!candidate.declared().isSpecial()
                            && LINT_JOB.matcher(job.source()).find());
            List<Task> tasks = new ArrayList<>();
            for (Task task : job.tasks()) {
                boolean wanted = switch (task.role()) {
                    case TEST -> addsTests(task, candidate, chosen) && !repeatsForCoverage(task, tasks);
                    case LINT -> lints && linters.addAll(lintersOf(task));
                    default -> true;
                };
                if (wanted) {
                    tasks.add(task);
                }
            }
            if (tasks.stream().anyMatch(task -> task.role() != Role.SETUP)) {
                tasks.forEach(task -> linters.addAll(task.role() == Role.TEST ? lintersOf(task) : List.of()));
                chosen.add(new Candidate(
                        candidate.declared(), new DiscoveredJob(job.source(), withInstallSteps(tasks), job.filters())));
            }
        }
        return chosen.stream().map(Candidate::job).toList();
    }

    private static boolean addsTests(Task task, Candidate candidate, List<Candidate> chosen) {
        return task.role() == Role.TEST
                && task.scopes().stream().anyMatch(scope -> !isTested(scope, task, candidate, chosen));
    }

    /** Two ordinary jobs may run different tests on the same code, as test:unit and test:cli do. */
    private static boolean isTested(CheckedScope scope, Task task, Candidate candidate, List<Candidate> chosen) {
        DeclaredJob job = candidate.declared();
        return chosen.stream()
                .filter(other -> job.isSpecial() || runsSameTests(other, job, task))
                .flatMap(other -> other.job().testedScopes().stream())
                .anyMatch(other -> other.includes(scope.folder(), scope.language()));
    }

    private static boolean runsSameTests(Candidate other, DeclaredJob job, Task task) {
        DeclaredJob declared = other.declared();
        return (declared.paths().isEmpty() || declared.paths().equals(job.paths()))
                && (declared.source().equals(job.source())
                        ? declared.part().equals(job.part())
                        : SIDE_JOB.matcher(job.source()).find() || TestSelection.isRunBy(task, other.job()));
    }

    private static boolean repeatsForCoverage(Task task, List<Task> earlier) {
        return task.step().script().matches("[^\n]*cov[^\n]*")
                && earlier.stream()
                        .anyMatch(other ->
                                other.role() == Role.TEST && task.scopes().equals(other.scopes()));
    }

    /** Identifies each linter with its folder, so that the same linter is not run again with other options. */
    private static List<String> lintersOf(Task task) {
        List<String> linters = new ArrayList<>();
        for (CommandActivity activity : task.activities()) {
            if (activity.is(Kind.LINT)) {
                Stream<String> name =
                        activity.words().stream().limit(2).filter(word -> word.matches("[\\w(][\\w:()-]*"));
                linters.add(activity.folder() + " " + name.toList());
            }
        }
        return linters;
    }

    /** Adds the project's usual install step, because a job may install its dependencies with an unknown action. */
    private List<Task> withInstallSteps(List<Task> tasks) {
        List<Task> all = new ArrayList<>(tasks);
        for (Task task : tasks) {
            for (CheckedScope scope : task.scopes()) {
                boolean installs = all.stream()
                        .flatMap(each -> each.activities().stream())
                        .anyMatch(activity ->
                                activity.is(Kind.INSTALL) && activity.language().equals(scope.language()));
                String script = task.step().script();
                boolean needsInstall = script.matches(
                        "(?s)(npm|pnpm|yarn|bun|bundle|composer|pytest|tox|nox|(\\./)?vendor/bin/\\w+) .*");
                scope.language()
                        .filter(language -> needsInstall && !installs)
                        .flatMap(language -> repository.enclosingProject(scope.folder(), language))
                        .map(project -> EcosystemConventions.setupSteps(project, script, repository))
                        .ifPresent(steps -> all.addAll(
                                0, steps.stream().map(analyzer::setupTask).toList()));
            }
        }
        return all;
    }

    private Optional<DiscoveredJob> runnablePartOf(DeclaredJob job) {
        List<Task> tasks = new ArrayList<>();
        boolean startedService = false;
        boolean compiled = false;
        for (ScriptStep step : job.steps()) {
            List<Line> lines = analyzer.lines(step);
            List<CommandActivity> all = CommandAnalyzer.flatten(lines);
            if (all.stream()
                    .anyMatch(activity -> activity.is(Kind.PUBLISH) && !activity.conditional() && !activity.nested())) {
                return Optional.empty();
            }
            if (lines.stream().anyMatch(line -> cannotBuild(step, line))) {
                // The remaining steps would fail without this build.
                break;
            }
            startedService |= all.stream().anyMatch(activity -> activity.is(Kind.SERVICE) && !activity.conditional());
            compiled |= all.stream().anyMatch(activity -> !activity.nested() && activity.isIn(Language.C));
            Optional<Task> task = task(step, lines, compiled);
            if (task.isPresent() && task.get().role() == Role.TEST && (startedService || needsSecret(step))) {
                if (tasks.stream().noneMatch(earlier -> earlier.role() == Role.TEST)) {
                    return Optional.empty();
                }
            } else {
                task.ifPresent(tasks::add);
            }
        }
        List<CommandActivity> tests = tasks.stream()
                .flatMap(task -> task.activities().stream())
                .filter(activity -> activity.is(Kind.TEST))
                .toList();
        boolean onlySomeTests = tests.stream().map(CommandActivity::commandLine).allMatch(SELECTION.asPredicate());
        // A program that only has "test" in its name proves little in a job that is about something else.
        boolean guessed = !job.source().matches("(?i).*(test|spec|\\bci\\b|build|check|main|linux).*")
                && tests.stream().noneMatch(ProgramClassifier::isKnownTest);
        return !tests.isEmpty() && (onlySomeTests || guessed)
                ? Optional.empty()
                : Optional.of(new DiscoveredJob(job.source(), tasks, job.paths()));
    }

    /** If the job has {@code compiled} C code, a program of unknown language is assumed to be what it built. */
    private Optional<Task> task(ScriptStep step, List<Line> lines, boolean compiled) {
        List<Line> kept = wanted(lines);
        List<CommandActivity> activities = new ArrayList<>(CommandAnalyzer.flatten(kept));
        Kind named = ProgramClassifier.kindOfName(step.name());
        boolean known = anyOfKind(activities, Kind.TEST, Kind.LINT, Kind.INSTALL, Kind.GLOBAL_INSTALL);
        boolean installsTool = !known
                && activities.stream().anyMatch(activity -> activity.matches("(?s)(curl|wget) .*"))
                && step.script().matches("(?s).*(/usr|/opt|sudo |apt-get ).*");
        if (step.folder().contains("$")
                || installsTool
                || activities.stream().allMatch(activity -> activity.is(Kind.NOTHING))
                || (!known && (named == Kind.IRRELEVANT || named == Kind.BROWSER || named == Kind.LINT))) {
            return Optional.empty();
        }
        if (!known
                && kept.size() == lines.size()
                && named == Kind.TEST
                && step.name().matches("(?i)(run |unit )*tests?\\b.*|run .*tests")) {
            activities.replaceAll(activity -> activity.is(Kind.UNKNOWN) ? activity.withKind(Kind.TEST) : activity);
        }
        if (compiled) {
            activities.replaceAll(activity ->
                    activity.language().isEmpty() && !activity.nested() ? activity.withLanguage(Language.C) : activity);
        }
        Kind purpose = anyOfKind(activities, Kind.TEST) ? Kind.TEST : Kind.LINT;
        List<CheckedScope> checked = scopes.resolve(activities, purpose);
        // A build that also lints is still needed by the tests after it.
        boolean builds =
                named == Kind.BUILD || named == Kind.INSTALL || step.script().matches("[^\n]* build");
        boolean prepares = purpose == Kind.LINT && builds;
        Role role = checked.isEmpty() || prepares ? Role.SETUP : purpose == Kind.TEST ? Role.TEST : Role.LINT;
        String script = kept.size() == lines.size()
                ? step.script()
                : kept.stream().map(Line::text).collect(joining("\n"));
        ScriptStep adapted = adaptToBuildMachine(step, script, role, activities);
        return Optional.of(new Task(adapted, role, activities, role == Role.SETUP ? List.of() : checked));
    }

    private static List<Line> wanted(List<Line> lines) {
        List<Line> kept = new ArrayList<>();
        boolean downloadLeftOut = false;
        for (Line line : lines) {
            if (!isWanted(line)) {
                downloadLeftOut |= line.text().matches("(?s)(curl|wget) .*");
            } else if (!downloadLeftOut || !line.text().matches("(?s)(chmod|mv|tar|unzip) .*")) {
                kept.add(line);
            }
        }
        return kept;
    }

    private static boolean isWanted(Line line) {
        List<CommandActivity> activities = line.activities();
        List<CommandActivity> certain = activities.stream()
                .filter(activity -> !activity.nested() || !activity.conditional())
                .toList();
        if (line.text().contains(WorkflowExpression.OPENING) || anyOfKind(certain, Kind.PUBLISH, Kind.SERVICE)) {
            return false;
        }
        if (anyOfKind(activities, Kind.TEST)) {
            return certain.stream().noneMatch(activity -> activity.is(Kind.CHANGES_MACHINE) && !activity.nested());
        }
        boolean readsGit = line.text().matches("(?s).*\\bgit (diff|status|describe|log)\\b.*")
                || certain.stream().anyMatch(activity -> activity.matches("(?s)git (diff|status).*"));
        boolean useful = anyOfKind(activities, Kind.LINT, Kind.INSTALL)
                || activities.stream()
                        .anyMatch(activity -> activity.is(Kind.BUILD)
                                && (activity.nested() || activity.language().isPresent()));
        return !readsGit
                && !anyOfKind(certain, Kind.CHANGES_MACHINE)
                && (useful || !anyOfKind(activities, Kind.IRRELEVANT, Kind.BROWSER));
    }

    private static boolean cannotBuild(ScriptStep step, Line line) {
        return (step.folder().contains("$") || line.text().contains(WorkflowExpression.OPENING))
                && line.activities().stream()
                        .anyMatch(activity ->
                                activity.is(Kind.BUILD) && activity.language().isPresent());
    }

    private static boolean needsSecret(ScriptStep step) {
        return step.env().entrySet().stream()
                .filter(variable -> variable.getValue().contains("secrets."))
                .map(variable -> variable.getKey() + variable.getValue())
                .anyMatch(OPTIONAL_SECRET.asPredicate().negate());
    }

    /** Adapts a step to a machine whose system folders are read-only, and which has one version of each toolchain. */
    private static ScriptStep adaptToBuildMachine(
            ScriptStep step, String script, Role role, List<CommandActivity> activities) {
        Map<String, String> env = new TreeMap<>(step.env());
        env.entrySet()
                .removeIf(variable -> variable.getValue().contains(WorkflowExpression.OPENING)
                        || !variable.getKey().matches("[A-Za-z_]\\w*")
                        || variable.getKey().matches("RUSTC_WRAPPER|UV_SYSTEM_PYTHON|UV_PYTHON|CI"));
        env.computeIfPresent("TOXENV", (name, value) -> value.replaceFirst("^(py)?3[\\d.]+$", "py"));
        String text = script.replaceAll("(pip3? install[^\n]*?) --(user|system)\\b", "$1")
                .replaceAll("\\bcargo \\+(stable|[\\d.]+) ", "cargo ")
                .replaceAll("(tox[^\n]* -e ?)(py)?3[\\d.]+(?=\\s|$)", "$1py");
        if (anyOfKind(activities, Kind.GLOBAL_INSTALL)) {
            env.putAll(TEMPORARY_INSTALLS);
            text = "export PATH=\"$RUNNER_TEMP/bin:$PATH\"; echo \"$RUNNER_TEMP/bin\" >> \"$GITHUB_PATH\"\n"
                    + text.replace("gem install ", "gem install --user-install --bindir \"$RUNNER_TEMP/bin\" ");
        }
        // Without pipefail, "go test | tee log" succeeds when the tests fail.
        boolean piped = role == Role.TEST && text.contains(" | ");
        return new ScriptStep(
                step.name(), text, step.folder(), env, piped ? Interpreter.BASH_PIPEFAIL : step.interpreter());
    }
}
