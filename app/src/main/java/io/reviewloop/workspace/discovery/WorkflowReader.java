package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.NODES;
import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.DocumentParser.texts;
import static io.reviewloop.workspace.discovery.RepositoryPaths.resolve;
import static io.reviewloop.workspace.discovery.WorkflowExpression.interpolate;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.build.ShellCommand.Interpreter;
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

/** Reads the jobs that GitHub Actions runs on Linux for a change, with their expressions evaluated. */
final class WorkflowReader {
    static final Pattern PATH = Pattern.compile("\\.github/workflows/[^/]+\\.ya?ml");

    /**
     * One matrix entry of a job. {@code paths} is the workflow's filter, if any, and {@code part} is this entry's share
     * of divided tests. {@code penalty} says how unusual the job is: among jobs for the same code, the lowest wins.
     */
    record DeclaredJob(String source, List<ScriptStep> steps, List<String> paths, String part, int penalty) {
        /** Whether the job's name or matrix entry suggests a special platform or kind of test. */
        boolean isSpecial() {
            return penalty >= SPECIAL_PENALTY;
        }
    }

    private record Trigger(List<String> paths, int penalty) {}

    private static final Pattern OTHER_SYSTEM = Pattern.compile("(?i)windows|macos|\\bwin\\b|\\bosx\\b");
    private static final Pattern SPECIAL_NAME = Pattern.compile(
            "(?i)(?<![a-z])(nightly|beta|canary|experimental|head|dev|pypy|jruby"
                    + "|truffleruby|e2e|(?<!continuous.)integration|(?-i:JS)|smoke|fuzz\\w*|bench\\w*|miri|[atm]san|ubsan|sanitiz\\w*|valgrind|cross|wasm\\w*|arm\\w*"
                    + "|aarch64|i686|musl|android|ios|msrv|min\\w*|low|lowest|oldest|legacy|compat\\w*|downstream|cov\\w*|docs?|examples?"
                    + "|browsers?|release|codeql|sonar\\w*|native|graal\\w*|bun|deno|cuda|gpu|perf\\w*|conformance|regression)(?![a-z])");
    private static final Pattern PLAIN_TEST_NAME = Pattern.compile("(?i)(unit[-_]?)?tests?|unit|r?specs?");
    /** Jobs that need special tools, or say little about a fix. */
    private static final Pattern NOT_A_CHECK = Pattern.compile(
            "(?i)(?<![a-z])(bench\\w*|fuzz\\w*|e2e|smoke|perf|codeql|qemu|cross|sanitiz\\w*|[atm]?san|careful|loom|miri|valgrind|msrv|min.version|downstream)(?![a-z])");

    private static final Pattern PART = Pattern.compile("(?i).*(shard|group|suite|partition|split|chunk).*");
    private static final int SPECIAL_PENALTY = 10;
    private static final int MAX_DEPTH = 5;
    private static final int MAX_MATRIX_ENTRIES = 40;
    private static final int MAX_STEPS = 30_000;

    private final RepositoryIndex repository;
    private final List<DeclaredJob> jobs = new ArrayList<>();
    private int stepsRead;

    private WorkflowReader(RepositoryIndex repository) {
        this.repository = repository;
    }

    static List<DeclaredJob> jobsIn(RepositoryIndex repository) {
        var workflows = new WorkflowReader(repository);
        repository.pathsIn(".github/workflows").stream()
                .filter(PATH.asMatchPredicate())
                .forEach(workflows::read);
        return workflows.jobs.stream()
                .sorted(Comparator.comparing(DeclaredJob::penalty)
                        .thenComparing(job -> job.source().length()))
                .toList();
    }

    private void read(String path) {
        JsonNode on = repository.document(path).path("on");
        Stream.of("pull_request", "merge_group", "pull_request_target", "push")
                .filter(event -> on.has(event) || texts(on).contains(event))
                .filter(event -> runsForBranches(on.path(event)))
                .findFirst()
                .ifPresent(event -> {
                    var trigger = new Trigger(texts(on.path(event).path("paths")), event.equals("push") ? 2 : 0);
                    readJobs(path, contextsOf(event), trigger, 0);
                });
    }

    private static boolean runsForBranches(JsonNode filters) {
        return !filters.has("tags") || filters.has("branches") || filters.has("branches-ignore");
    }

    private static ObjectNode contextsOf(String event) {
        ObjectNode contexts = NODES.objectNode();
        contexts.putObject("github")
                .put("event_name", event)
                .put("ref", event.equals("push") ? "refs/heads/fix" : "refs/pull/1/merge")
                .put("ref_type", "branch")
                .put("workspace", "$GITHUB_WORKSPACE");
        contexts.putObject("runner").put("os", "Linux").put("arch", "X64").put("temp", "$RUNNER_TEMP");
        return contexts;
    }

    private void readJobs(String path, ObjectNode outer, Trigger trigger, int depth) {
        JsonNode workflow = repository.document(path);
        ObjectNode contexts = withEnv(outer, workflow.path("env"));
        workflow.path("jobs").forEachEntry((id, job) -> {
            boolean checks =
                    !NOT_A_CHECK.matcher(RepositoryPaths.name(path) + " " + id).find();
            if (stepsRead > MAX_STEPS || job.has("services") || job.has("environment") || !checks) {
                return;
            }
            WorkflowMatrix.entries(job.at("/strategy/matrix"), contexts).stream()
                    .map(entry -> withEnv(with(contexts, "matrix", entry), job.path("env")))
                    .filter(entry -> runs(job, entry) && isLinux(job.path("runs-on"), entry))
                    .sorted(Comparator.comparing(entry -> penalty(valuesOf(entry.path("matrix")))))
                    .limit(MAX_MATRIX_ENTRIES)
                    .forEach(entry -> readJob(path, id, entry, trigger, depth));
        });
    }

    private void readJob(String path, String id, ObjectNode contexts, Trigger trigger, int depth) {
        stepsRead++;
        JsonNode workflow = repository.document(path);
        JsonNode job = workflow.path("jobs").path(id);
        String names = RepositoryPaths.name(path) + " " + id;
        int penalty = trigger.penalty()
                + penalty(names + " " + valuesOf(contexts.path("matrix")))
                + (job.has("container") ? 2 : 0);
        String uses = text(job.path("uses"));
        if (uses.startsWith("./") && depth < MAX_DEPTH) {
            String called = resolve("", uses);
            ObjectNode inputs = inputs(repository.document(called).at("/on/workflow_call/inputs"), job, contexts);
            ObjectNode inner = with(with(contexts, "inputs", inputs), "env", NODES.objectNode());
            readJobs(called, inner, new Trigger(trigger.paths(), penalty), depth + 1);
            return;
        }
        ObjectNode defaults = NODES.objectNode();
        Stream.of(workflow, job).forEach(each -> each.at("/defaults/run").forEachEntry(defaults::set));
        List<ScriptStep> steps = new ArrayList<>();
        if (readSteps(job.path("steps"), defaults, contexts, steps, 0)) {
            String source = "%s, job %s".formatted(path, TextFormat.truncate(TextFormat.oneLine(id), 60));
            String part = contexts.path("matrix").properties().stream()
                    .filter(axis -> PART.matcher(axis.getKey()).matches())
                    .map(axis -> valuesOf(axis.getValue()))
                    .collect(joining(" "));
            int namePenalty = PLAIN_TEST_NAME.matcher(id).matches()
                    ? 0
                    : id.matches("(?i).*test.*|main|build|ci|linux|ubuntu") ? 1 : 2;
            jobs.add(new DeclaredJob(
                    source, relativeToCheckout(steps, job), trigger.paths(), part, penalty + namePenalty));
        }
    }

    /** Returns false if an action shows that the job cannot run here. */
    private boolean readSteps(
            JsonNode declaredSteps, JsonNode defaults, ObjectNode outer, List<ScriptStep> steps, int depth) {
        for (JsonNode step : declaredSteps) {
            ObjectNode contexts = withEnv(outer, step.path("env"));
            if (++stepsRead > MAX_STEPS) {
                return false;
            }
            if (!runs(step, contexts)) {
                continue;
            }
            String uses = text(step.path("uses"));
            ObjectNode given = inputs(NODES.missingNode(), step, contexts);
            if (uses.startsWith("./")) {
                String folder = resolve("", uses);
                JsonNode action = repository.document(
                        repository.firstIn(folder, "action.yml", "action.yaml").orElse(""));
                ObjectNode inner = with(contexts, "inputs", inputs(action.path("inputs"), step, contexts));
                JsonNode actionPath = NODES.stringNode("$GITHUB_WORKSPACE/" + folder);
                inner.set("github", with(contexts.path("github"), "action_path", actionPath));
                if (depth < MAX_DEPTH
                        && !readSteps(action.at("/runs/steps"), NODES.missingNode(), inner, steps, depth + 1)) {
                    return false;
                }
            } else if (KnownActions.rulesOutJob(uses, given)) {
                return false;
            } else if (!uses.isEmpty()) {
                KnownActions.commandsOf(uses, given, repository)
                        .forEach(command -> steps.add(new ScriptStep(
                                "", command.script(), command.folder(), env(contexts), Interpreter.BASH)));
            } else {
                runStep(step, defaults, contexts).ifPresent(steps::add);
            }
        }
        return true;
    }

    private static Optional<ScriptStep> runStep(JsonNode step, JsonNode defaults, ObjectNode contexts) {
        String shell = interpolate(text((step.has("shell") ? step : defaults).path("shell")), contexts);
        String folder = interpolate(
                text((step.has("working-directory") ? step : defaults).path("working-directory")), contexts);
        String script = interpolate(text(step.path("run")), contexts).strip();
        // A single simple call means the same in PowerShell as in bash.
        boolean portable = shell.equals("pwsh") && script.matches("(dotnet|npm|cargo|go) [^\n$`\\\\]*");
        if (script.isEmpty() || !(portable || shell.matches("|(ba)?sh( .*)?"))) {
            return Optional.empty();
        }
        Interpreter interpreter = shell.equals("bash") ? Interpreter.BASH_PIPEFAIL : Interpreter.BASH;
        String name = text(step.path("name"));
        return Optional.of(new ScriptStep(name, script, resolve("", folder), env(contexts), interpreter));
    }

    /** A job may check the repository out into a subfolder, whereas a build has it at the root. */
    private static List<ScriptStep> relativeToCheckout(List<ScriptStep> steps, JsonNode job) {
        String checkout = job.path("steps")
                .valueStream()
                .filter(step -> text(step.path("uses")).startsWith("actions/checkout")
                        && !step.path("with").has("repository"))
                .map(step -> resolve("", text(step.at("/with/path"))))
                .findFirst()
                .orElse("");
        return steps.stream()
                .map(step -> RepositoryPaths.contains(checkout, step.folder())
                        ? step.in(RepositoryPaths.relative(checkout, step.folder()))
                        : step)
                .toList();
    }

    /** A condition that only a real run could decide, such as which files changed, is assumed to be true. */
    private static boolean runs(JsonNode jobOrStep, JsonNode contexts) {
        return WorkflowExpression.condition(jobOrStep.path("if"), contexts).orElse(true)
                && !WorkflowExpression.condition(jobOrStep.path("continue-on-error"), contexts)
                        .orElse(false);
    }

    private static boolean isLinux(JsonNode runsOn, JsonNode contexts) {
        Stream<JsonNode> labels = runsOn.isContainer() ? runsOn.valueStream() : Stream.of(runsOn);
        return labels.map(label -> valuesOf(WorkflowExpression.value(label, contexts)))
                .noneMatch(OTHER_SYSTEM.asPredicate());
    }

    private static int penalty(String names) {
        String words = names.replaceAll("(?<=[a-z]{3})(?=[A-Z])", " ");
        return SPECIAL_PENALTY * (int) SPECIAL_NAME.matcher(words).results().count();
    }

    private static String valuesOf(JsonNode node) {
        return node.isContainer()
                ? node.valueStream().map(WorkflowReader::valuesOf).collect(joining(" "))
                : text(node);
    }

    private static ObjectNode inputs(JsonNode declared, JsonNode caller, JsonNode contexts) {
        ObjectNode inputs = NODES.objectNode();
        declared.forEachEntry((name, input) -> inputs.set(
                name,
                input.has("default") ? WorkflowExpression.value(input.path("default"), contexts) : NODES.nullNode()));
        caller.path("with").forEachEntry((name, value) -> inputs.set(name, WorkflowExpression.value(value, contexts)));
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
        added.forEachEntry((name, value) -> env.put(name, interpolate(text(value), contexts)));
        return with(contexts, "env", env);
    }

    private static ObjectNode with(JsonNode object, String name, JsonNode value) {
        ObjectNode copy = NODES.objectNode();
        object.forEachEntry(copy::set);
        return copy.set(name, value);
    }
}
