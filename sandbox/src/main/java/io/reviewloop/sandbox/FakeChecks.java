package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pull request's check runs. Each head starts with those that its workflows give it. */
public final class FakeChecks {
    /** A job of GitHub Actions, which says what went wrong only in its log. With no {@code conclusion}, it is still running. */
    record Run(
            String id,
            String name,
            Trigger trigger,
            @Nullable String conclusion,
            String log,
            Instant startedAt,
            FakePullRequest pullRequest) {
        FakeRepository repository() {
            return pullRequest.repository();
        }
    }

    /** The workflow that a job belongs to, and the event that started it. */
    public record Trigger(String workflow, String event) {}

    /** A commit status, as other systems than Actions report. */
    record Status(
            String id,
            String context,
            String state,
            String description,
            Instant createdAt,
            FakePullRequest pullRequest) {
        FakeRepository repository() {
            return pullRequest.repository();
        }
    }

    private static final Trigger USUAL = new Trigger("CI", "pull_request");

    private final World world;
    private final FakePullRequest pullRequest;
    private final Map<String, Function<FakePullRequest, Optional<String>>> workflows = new LinkedHashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private final Set<String> required = ConcurrentHashMap.newKeySet();
    private final List<String> reruns = new CopyOnWriteArrayList<>();
    private final Map<String, Status> statuses = new LinkedHashMap<>();
    private volatile Lag.Value<List<Run>> listedRuns;
    private volatile boolean hidden;
    private volatile boolean workflowsHidden;

    FakeChecks(World world, FakePullRequest pullRequest) {
        this.world = world;
        this.pullRequest = pullRequest;
        this.listedRuns = world.lag().value(List.of());
    }

    /** A check that runs on this head and every later one, and fails with whatever complaint it finds. */
    public void always(String name, Function<FakePullRequest, Optional<String>> complaint) {
        synchronized (world) {
            workflows.put(name, complaint);
            run(name, complaint);
        }
    }

    /** Adds a run to this head, and keeps the one that it supersedes. A null conclusion leaves it running. */
    public void report(String name, @Nullable String conclusion, String log) {
        report(name, USUAL, conclusion, log);
    }

    public void report(String name, Trigger trigger, @Nullable String conclusion, String log) {
        synchronized (world) {
            add(name, trigger, conclusion, log);
            world.webhooks().check(pullRequest, conclusion != null);
            pullRequest.merging().tryToMerge();
        }
    }

    public void reportStatus(String context, String state, String description) {
        synchronized (world) {
            statuses.put(
                    context,
                    world.create("SC", id -> new Status(id, context, state, description, world.now(), pullRequest)));
            pullRequest.merging().tryToMerge();
        }
    }

    /** As for a fine-grained personal token. */
    public void hideFromToken() {
        hidden = true;
    }

    private void run(String name, Function<FakePullRequest, Optional<String>> complaint) {
        Optional<String> found = complaint.apply(pullRequest);
        add(name, USUAL, found.isPresent() ? "FAILURE" : "SUCCESS", found.orElse(""));
        world.webhooks().check(pullRequest, true);
    }

    /** GitHub lists runs in no order, so a new one goes to either end in turn. */
    private void add(String name, Trigger trigger, @Nullable String conclusion, String log) {
        Run run = world.create("CR", id -> new Run(id, name, trigger, conclusion, log, world.now(), pullRequest));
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

    /** A branch rule requires this check. */
    public void require(String name) {
        required.add(name);
    }

    boolean isRequired(String name) {
        return required.contains(name);
    }

    /** As for an App with no access to Actions. */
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

    /** False while the job's workflow is running. A job that {@link #always} does not define stays running. */
    boolean rerun(Run job) {
        synchronized (world) {
            if (isRunning(job.trigger())) {
                return false;
            }
            reruns.add(job.name());
            Optional.ofNullable(workflows.get(job.name()))
                    .ifPresentOrElse(
                            complaint -> run(job.name(), complaint), () -> report(job.name(), job.trigger(), null, ""));
            return true;
        }
    }

    void pushed() {
        runs.clear();
        listedRuns = world.lag().value(List.of());
        statuses.clear();
        workflows.forEach(this::run);
    }

    boolean allPass() {
        return newest().allMatch(run -> "SUCCESS".equals(run.conclusion()))
                && statuses.values().stream().allMatch(status -> status.state().equals("SUCCESS"));
    }

    /** Each is a {@link Run} or a {@link Status}. */
    List<Object> contexts() {
        if (hidden) {
            throw new ApiError("FORBIDDEN", "Resource not accessible by personal access token");
        }
        return Stream.<Object>concat(listedRuns.shown().stream(), statuses.values().stream())
                .toList();
    }
}
