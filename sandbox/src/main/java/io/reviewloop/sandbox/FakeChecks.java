package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pull request's check runs and commit statuses. Each new head starts with the runs of its workflows. */
public final class FakeChecks {
    /**
     * A GitHub Actions job, which explains a failure only in its log. A null {@code conclusion} means that it is still
     * running.
     */
    record Run(
            String id,
            String name,
            Trigger trigger,
            @Nullable String conclusion,
            String log,
            Instant startedAt,
            @Nullable AppOutput app,
            FakePullRequest pullRequest) {
        FakeRepository repository() {
            return pullRequest.repository();
        }
    }

    /** What the check of an app other than Actions says. */
    record AppOutput(String slug, String title, String summary) {}

    /** The workflow that a job belongs to, and the event that started it. */
    public record Trigger(String workflow, String event) {}

    /** A commit status, which CI systems other than Actions report. */
    record Status(
            String id,
            String context,
            String state,
            String description,
            Instant createdAt,
            FakeAccount creator,
            FakePullRequest pullRequest) {
        FakeRepository repository() {
            return pullRequest.repository();
        }
    }

    private static final Trigger DEFAULT_TRIGGER = new Trigger("CI", "pull_request");

    private final SandboxState sandboxState;
    private final FakePullRequest pullRequest;
    private final Map<String, Function<FakePullRequest, Optional<String>>> workflows = new LinkedHashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Run> baseRuns = new LinkedHashMap<>();
    private final Set<String> required = ConcurrentHashMap.newKeySet();
    private final List<String> reruns = new CopyOnWriteArrayList<>();
    private final Map<String, Status> statuses = new LinkedHashMap<>();
    private volatile ReadLagSimulator.LaggedValue<List<Run>> listedRuns;
    private volatile boolean hidden;
    private volatile boolean workflowsHidden;

    FakeChecks(SandboxState sandboxState, FakePullRequest pullRequest) {
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
        this.listedRuns = sandboxState.lag().value(List.of());
    }

    /** Adds a check that runs on this head and every later one. It fails if the function returns a message. */
    public void always(String name, Function<FakePullRequest, Optional<String>> findFailure) {
        synchronized (sandboxState) {
            workflows.put(name, findFailure);
            run(name, findFailure);
        }
    }

    /** Adds a run to this head, and keeps the run that it supersedes. A null conclusion leaves it running. */
    public void report(String name, @Nullable String conclusion, String log) {
        report(name, DEFAULT_TRIGGER, conclusion, log);
    }

    public void report(String name, Trigger trigger, @Nullable String conclusion, String log) {
        synchronized (sandboxState) {
            add(name, trigger, conclusion, log);
            sandboxState.webhooks().check(pullRequest, conclusion != null);
            pullRequest.merging().tryToMerge();
        }
    }

    /** Reports an app's check, which replaces the app's earlier run of that name. */
    void reportAsApp(String name, @Nullable String conclusion, AppOutput output) {
        synchronized (sandboxState) {
            var suite = new Trigger("", output.slug());
            runs.removeIf(run -> run.name().equals(name) && run.trigger().equals(suite));
            runs.add(sandboxState.create(
                    "CR", id -> new Run(id, name, suite, conclusion, "", sandboxState.now(), output, pullRequest)));
            listedRuns.set(List.copyOf(runs));
            sandboxState.webhooks().check(pullRequest, conclusion != null);
        }
    }

    /** Sets a check's result on the tip of the base branch. A null conclusion leaves it running. */
    public void reportOnBase(String name, @Nullable String conclusion) {
        synchronized (sandboxState) {
            baseRuns.put(
                    name,
                    sandboxState.create(
                            "CR",
                            id -> new Run(
                                    id,
                                    name,
                                    new Trigger("CI", "push"),
                                    conclusion,
                                    "",
                                    sandboxState.now(),
                                    null,
                                    pullRequest)));
        }
    }

    List<Object> baseContexts() {
        synchronized (sandboxState) {
            return List.copyOf(baseRuns.values());
        }
    }

    public void reportStatus(String context, String state, String description) {
        reportStatus(FakeAccount.bot("other-ci"), context, state, description);
    }

    public void reportStatus(FakeAccount creator, String context, String state, String description) {
        synchronized (sandboxState) {
            statuses.put(
                    context,
                    sandboxState.create(
                            "SC",
                            id -> new Status(
                                    id, context, state, description, sandboxState.now(), creator, pullRequest)));
            pullRequest.merging().tryToMerge();
        }
    }

    void show(FakeRepository.PostedStatus status) {
        reportStatus(status.context(), status.state().toUpperCase(Locale.ROOT), status.description());
        sandboxState.webhooks().status(pullRequest, status);
    }

    /** Denies the token access to the checks, as GitHub does for a fine-grained personal token. */
    public void hideFromToken() {
        hidden = true;
    }

    private void run(String name, Function<FakePullRequest, Optional<String>> findFailure) {
        Optional<String> found = findFailure.apply(pullRequest);
        add(name, DEFAULT_TRIGGER, found.isPresent() ? "FAILURE" : "SUCCESS", found.orElse(""));
        sandboxState.webhooks().check(pullRequest, true);
    }

    /** GitHub lists runs in no particular order, so new runs are added alternately at the end and at the start. */
    private void add(String name, Trigger trigger, @Nullable String conclusion, String log) {
        Run run = sandboxState.create(
                "CR", id -> new Run(id, name, trigger, conclusion, log, sandboxState.now(), null, pullRequest));
        runs.add(runs.size() % 2 == 0 ? runs.size() : 0, run);
        listedRuns.set(List.copyOf(runs));
    }

    private Stream<Run> newest() {
        return runs.stream()
                .filter(run -> runs.stream()
                        .noneMatch(other -> other.name().equals(run.name())
                                && other.trigger().equals(run.trigger())
                                && number(other) > number(run)));
    }

    static int number(Run run) {
        return Integer.parseInt(run.id().substring("CR_".length()));
    }

    boolean isRunning(Trigger trigger) {
        return newest().anyMatch(run -> run.trigger().equals(trigger) && run.conclusion() == null);
    }

    /** Makes this check required, as a branch rule would. */
    public void require(String name) {
        required.add(name);
    }

    boolean isRequired(String name) {
        return required.contains(name);
    }

    /** Denies the token access to workflow runs, as GitHub does for an App without the Actions permission. */
    public void hideWorkflowsFromToken() {
        workflowsHidden = true;
    }

    boolean hidesWorkflows() {
        return workflowsHidden;
    }

    /** The names of the jobs that were re-run through the API. */
    public List<String> reruns() {
        return List.copyOf(reruns);
    }

    /**
     * Returns false while the job's workflow is running. A job that {@link #always} did not define stays running after
     * the re-run.
     */
    boolean rerun(Run job) {
        synchronized (sandboxState) {
            if (isRunning(job.trigger())) {
                return false;
            }
            reruns.add(job.name());
            Optional.ofNullable(workflows.get(job.name()))
                    .ifPresentOrElse(
                            findFailure -> run(job.name(), findFailure),
                            () -> report(job.name(), job.trigger(), null, ""));
            return true;
        }
    }

    void onPush() {
        runs.clear();
        listedRuns = sandboxState.lag().value(List.of());
        statuses.clear();
        workflows.forEach(this::run);
        // A status belongs to its commit, so a force-push to an earlier head brings it back.
        pullRequest.repository().postedStatuses(pullRequest.head()).stream()
                .collect(Collectors.toMap(
                        FakeRepository.PostedStatus::context, status -> status, (older, newer) -> newer))
                .values()
                .forEach(this::show);
    }

    boolean allPass() {
        return newest().allMatch(run -> "SUCCESS".equals(run.conclusion()))
                && statuses.values().stream().allMatch(status -> status.state().equals("SUCCESS"));
    }

    /** Each is a {@link Run} or a {@code LoopStatus}. */
    List<Object> contexts() {
        if (hidden) {
            throw new FakeGraphQlException("FORBIDDEN", "Resource not accessible by personal access token");
        }
        return Stream.<Object>concat(listedRuns.shown().stream(), statuses.values().stream())
                .toList();
    }
}
