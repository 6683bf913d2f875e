package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.NODES;
import static io.reviewloop.discovery.Documents.text;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Prose;
import io.reviewloop.model.ShellCommand.Interpreter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the jobs that GitHub Actions runs on Linux for a change, with their expressions filled in. */
final class Workflows {
    static final Pattern PATH = Pattern.compile("\\.github/workflows/[^/]+\\.ya?ml");

    /**
     * One matrix entry of a job.
     *
     * @param paths the workflow's filter on changed files; none means all
     * @param part which part of the tests this entry runs, if the matrix divides them
     * @param oddness how far it is from the plain tests of a pull request. Of jobs that test the same, the lowest wins
     */
    record Job(String source, List<Step> steps, List<String> paths, String part, int oddness) {
        /** Whether its name or matrix entry points to a special platform or kind of test. */
        boolean isSpecial() {
            return oddness >= SPECIAL;
        }
    }

    private record Trigger(List<String> paths, int oddness) {}

    private static final Pattern OTHER_SYSTEM = Pattern.compile("(?i)windows|macos|\\bwin\\b|\\bosx\\b");
    private static final Pattern ODD = Pattern.compile(
            "(?i)(?<![a-z])(nightly|beta|canary|experimental|head|dev|pypy|jruby"
                    + "|truffleruby|e2e|(?<!continuous.)integration|(?-i:JS)|smoke|fuzz\\w*|bench\\w*|miri|[atm]san|ubsan|sanitiz\\w*|valgrind|cross|wasm\\w*|arm\\w*"
                    + "|aarch64|i686|musl|android|ios|msrv|min\\w*|low|lowest|oldest|legacy|compat\\w*|downstream|cov\\w*|docs?|examples?"
                    + "|browsers?|release|codeql|sonar\\w*|native|graal\\w*|bun|deno|cuda|gpu|perf\\w*|conformance|regression)(?![a-z])");
    private static final Pattern PLAIN = Pattern.compile("(?i)(unit[-_]?)?tests?|unit|r?specs?");
    /** Jobs that need special tools, or say little about a fix. */
    private static final Pattern NOT_A_CHECK = Pattern.compile(
            "(?i)(?<![a-z])(bench\\w*|fuzz\\w*|e2e|smoke|perf|codeql|qemu|cross|sanitiz\\w*|[atm]?san|careful|loom|miri|valgrind|msrv|min.version|downstream)(?![a-z])");

    private static final Pattern PART = Pattern.compile("(?i).*(shard|group|suite|partition|split|chunk).*");
    private static final int SPECIAL = 10;
    private static final int DEEPEST = 5;
    private static final int MOST_ENTRIES = 40;
    private static final int MOST_STEPS = 30_000;

    private final Repository repository;
    private final List<Job> jobs = new ArrayList<>();
    private int stepsRead;

    private Workflows(Repository repository) {
        this.repository = repository;
    }

    /** The plainest come first. */
    static List<Job> jobsIn(Repository repository) {
        var workflows = new Workflows(repository);
        repository.pathsIn(".github/workflows").stream()
                .filter(PATH.asMatchPredicate())
                .forEach(workflows::read);
        return workflows.jobs.stream()
                .sorted(Comparator.comparing(Job::oddness)
                        .thenComparing(job -> job.source().length()))
                .toList();
    }

    private void read(String path) {
        JsonNode on = repository.document(path).path("on");
        Stream.of("pull_request", "merge_group", "pull_request_target", "push")
                .filter(event -> on.has(event) || Documents.texts(on).contains(event))
                .filter(event -> !on.path(event).has("tags")
                        || on.path(event).has("branches")
                        || on.path(event).has("branches-ignore"))
                .findFirst()
                .ifPresent(event -> {
                    ObjectNode contexts = NODES.objectNode();
                    contexts.putObject("github")
                            .put("event_name", event)
                            .put("ref", event.equals("push") ? "refs/heads/fix" : "refs/pull/1/merge")
                            .put("ref_type", "branch")
                            .put("workspace", "$GITHUB_WORKSPACE");
                    contexts.putObject("runner")
                            .put("os", "Linux")
                            .put("arch", "X64")
                            .put("temp", "$RUNNER_TEMP");
                    var trigger =
                            new Trigger(Documents.texts(on.path(event).path("paths")), event.equals("push") ? 2 : 0);
                    readJobs(path, contexts, trigger, 0);
                });
    }

    private void readJobs(String path, ObjectNode outer, Trigger trigger, int depth) {
        JsonNode workflow = repository.document(path);
        ObjectNode contexts = withEnv(outer, workflow.path("env"));
        workflow.path("jobs").forEachEntry((id, job) -> {
            if (stepsRead > MOST_STEPS
                    || job.has("services")
                    || job.has("environment")
                    || NOT_A_CHECK.matcher(Folders.name(path) + " " + id).find()) {
                return;
            }
            Matrix.entries(job.at("/strategy/matrix"), contexts).stream()
                    .map(entry -> withEnv(with(contexts, "matrix", entry), job.path("env")))
                    .filter(entry -> runs(job, entry) && isLinux(job.path("runs-on"), entry))
                    .sorted(Comparator.comparing(entry -> oddness(valuesOf(entry.path("matrix")))))
                    .limit(MOST_ENTRIES)
                    .forEach(entry -> readJob(path, id, entry, trigger, depth));
        });
    }

    private void readJob(String path, String id, ObjectNode contexts, Trigger trigger, int depth) {
        stepsRead++;
        JsonNode workflow = repository.document(path);
        JsonNode job = workflow.path("jobs").path(id);
        String names = Folders.name(path) + " " + id;
        int oddness = trigger.oddness()
                + oddness(names + " " + valuesOf(contexts.path("matrix")))
                + (job.has("container") ? 2 : 0);
        String uses = text(job.path("uses"));
        if (uses.startsWith("./") && depth < DEEPEST) {
            String called = Folders.resolve("", uses);
            ObjectNode inputs = inputs(repository.document(called).at("/on/workflow_call/inputs"), job, contexts);
            readJobs(
                    called,
                    with(with(contexts, "inputs", inputs), "env", NODES.objectNode()),
                    new Trigger(trigger.paths(), oddness),
                    depth + 1);
            return;
        }
        ObjectNode defaults = NODES.objectNode();
        Stream.of(workflow, job).forEach(each -> each.at("/defaults/run").forEachEntry(defaults::set));
        List<Step> steps = new ArrayList<>();
        if (readSteps(job.path("steps"), defaults, contexts, steps, 0)) {
            String source = "%s, job %s".formatted(path, Prose.clip(Prose.oneLine(id), 60));
            String part = contexts.path("matrix").properties().stream()
                    .filter(axis -> PART.matcher(axis.getKey()).matches())
                    .map(axis -> valuesOf(axis.getValue()))
                    .collect(joining(" "));
            jobs.add(new Job(
                    source,
                    relocated(steps, job),
                    trigger.paths(),
                    part,
                    oddness
                            + (PLAIN.matcher(id).matches()
                                    ? 0
                                    : id.matches("(?i).*test.*|main|build|ci|linux|ubuntu") ? 1 : 2)));
        }
    }

    /** Returns false if an action shows that the job cannot run here. */
    private boolean readSteps(JsonNode written, JsonNode defaults, ObjectNode outer, List<Step> steps, int depth) {
        for (JsonNode step : written) {
            ObjectNode contexts = withEnv(outer, step.path("env"));
            if (++stepsRead > MOST_STEPS) {
                return false;
            }
            if (!runs(step, contexts)) {
                continue;
            }
            String uses = text(step.path("uses"));
            ObjectNode given = inputs(NODES.missingNode(), step, contexts);
            if (uses.startsWith("./")) {
                String folder = Folders.resolve("", uses);
                JsonNode action = repository.document(
                        repository.firstIn(folder, "action.yml", "action.yaml").orElse(""));
                ObjectNode inner = with(contexts, "inputs", inputs(action.path("inputs"), step, contexts));
                inner.set(
                        "github",
                        with(contexts.path("github"), "action_path", NODES.stringNode("$GITHUB_WORKSPACE/" + folder)));
                if (depth < DEEPEST
                        && !readSteps(action.at("/runs/steps"), NODES.missingNode(), inner, steps, depth + 1)) {
                    return false;
                }
            } else if (Actions.rulesOutJob(uses, given)) {
                return false;
            } else if (!uses.isEmpty()) {
                Actions.commandsOf(uses, given, repository)
                        .forEach(command -> steps.add(
                                new Step("", command.script(), command.folder(), env(contexts), Interpreter.BASH)));
            } else {
                runStep(step, defaults, contexts).ifPresent(steps::add);
            }
        }
        return true;
    }

    private static Optional<Step> runStep(JsonNode step, JsonNode defaults, ObjectNode contexts) {
        String shell = Expression.fill(text((step.has("shell") ? step : defaults).path("shell")), contexts);
        String folder = Expression.fill(
                text((step.has("working-directory") ? step : defaults).path("working-directory")), contexts);
        String script = Expression.fill(text(step.path("run")), contexts).strip();
        // One plain call means the same in PowerShell.
        boolean portable = shell.equals("pwsh") && script.matches("(dotnet|npm|cargo|go) [^\n$`\\\\]*");
        if (script.isEmpty() || !(portable || shell.matches("|(ba)?sh( .*)?"))) {
            return Optional.empty();
        }
        return Optional.of(new Step(
                text(step.path("name")),
                script,
                Folders.resolve("", folder),
                env(contexts),
                shell.equals("bash") ? Interpreter.BASH_PIPEFAIL : Interpreter.BASH));
    }

    /** A job may check the repository out into a folder, while a build has it at the top. */
    private static List<Step> relocated(List<Step> steps, JsonNode job) {
        String checkout = job.path("steps")
                .valueStream()
                .filter(step -> text(step.path("uses")).startsWith("actions/checkout")
                        && !step.path("with").has("repository"))
                .map(step -> Folders.resolve("", text(step.at("/with/path"))))
                .findFirst()
                .orElse("");
        return steps.stream()
                .map(step -> Folders.contains(checkout, step.folder())
                        ? new Step(
                                step.name(),
                                step.script(),
                                Folders.relative(checkout, step.folder()),
                                step.env(),
                                step.interpreter())
                        : step)
                .toList();
    }

    /** A condition that only a real run could decide, such as which files changed, is taken to hold. */
    private static boolean runs(JsonNode jobOrStep, JsonNode contexts) {
        return Expression.condition(jobOrStep.path("if"), contexts).orElse(true)
                && !Expression.condition(jobOrStep.path("continue-on-error"), contexts)
                        .orElse(false);
    }

    private static boolean isLinux(JsonNode runsOn, JsonNode contexts) {
        return (runsOn.isContainer() ? runsOn.values() : List.of(runsOn))
                .stream()
                        .map(label -> Expression.value(label, contexts))
                        .noneMatch(
                                label -> OTHER_SYSTEM.matcher(valuesOf(label)).find());
    }

    private static int oddness(String names) {
        return SPECIAL
                * (int) ODD.matcher(names.replaceAll("(?<=[a-z]{3})(?=[A-Z])", " "))
                        .results()
                        .count();
    }

    private static String valuesOf(JsonNode node) {
        return node.isContainer()
                ? String.join(" ", node.valueStream().map(Workflows::valuesOf).toList())
                : text(node);
    }

    private static ObjectNode inputs(JsonNode declared, JsonNode caller, JsonNode contexts) {
        ObjectNode inputs = NODES.objectNode();
        declared.forEachEntry((name, input) -> inputs.set(
                name, input.has("default") ? Expression.value(input.path("default"), contexts) : NODES.nullNode()));
        caller.path("with").forEachEntry((name, value) -> inputs.set(name, Expression.value(value, contexts)));
        return inputs;
    }

    private static Map<String, String> env(JsonNode contexts) {
        Map<String, String> env = new TreeMap<>();
        contexts.path("env").forEachEntry((name, value) -> env.put(name, text(value)));
        return env;
    }

    private static ObjectNode withEnv(ObjectNode contexts, JsonNode added) {
        if (added.isEmpty()) {
            return contexts;
        }
        ObjectNode env = NODES.objectNode();
        contexts.path("env").forEachEntry(env::set);
        added.forEachEntry((name, value) -> env.put(name, Expression.fill(text(value), contexts)));
        return with(contexts, "env", env);
    }

    private static ObjectNode with(JsonNode object, String name, JsonNode value) {
        ObjectNode copy = NODES.objectNode();
        object.forEachEntry(copy::set);
        return copy.set(name, value);
    }
}
