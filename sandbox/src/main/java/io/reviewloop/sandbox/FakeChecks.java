package io.reviewloop.sandbox;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pull request's check runs. Each head starts with those that its workflows give it. */
public final class FakeChecks {
    /** A job of GitHub Actions, which says what went wrong only in its log. With no {@code conclusion}, it is still running. */
    record Run(String id, String name, @Nullable String conclusion, String log, FakeRepository repository) {}

    /** A commit status, as other systems than Actions report. */
    record Status(String id, String context, String state, String description, FakeRepository repository) {}

    private final World world;
    private final FakePullRequest pullRequest;
    private final Map<String, Function<FakePullRequest, Optional<String>>> workflows = new LinkedHashMap<>();
    private final Map<String, Run> runs = new LinkedHashMap<>();
    private final Map<String, Status> statuses = new LinkedHashMap<>();
    private volatile boolean hidden;

    FakeChecks(World world, FakePullRequest pullRequest) {
        this.world = world;
        this.pullRequest = pullRequest;
    }

    /** A check that runs on this head and every later one, and fails with whatever complaint it finds. */
    public void always(String name, Function<FakePullRequest, Optional<String>> complaint) {
        synchronized (world) {
            workflows.put(name, complaint);
            run(name, complaint);
        }
    }

    /** Sets one check of this head. A null conclusion leaves it running. */
    public void report(String name, @Nullable String conclusion, String log) {
        synchronized (world) {
            runs.put(name, world.create("CR", id -> new Run(id, name, conclusion, log, pullRequest.repository())));
            world.webhooks().check(pullRequest, conclusion != null);
            pullRequest.merging().tryToMerge();
        }
    }

    public void reportStatus(String context, String state, String description) {
        synchronized (world) {
            statuses.put(
                    context,
                    world.create("SC", id -> new Status(id, context, state, description, pullRequest.repository())));
            pullRequest.merging().tryToMerge();
        }
    }

    /** As for a fine-grained personal token. */
    public void hideFromToken() {
        hidden = true;
    }

    private void run(String name, Function<FakePullRequest, Optional<String>> complaint) {
        Optional<String> found = complaint.apply(pullRequest);
        runs.put(
                name,
                world.create(
                        "CR",
                        id -> new Run(
                                id,
                                name,
                                found.isPresent() ? "FAILURE" : "SUCCESS",
                                found.orElse(""),
                                pullRequest.repository())));
        world.webhooks().check(pullRequest, true);
    }

    void pushed() {
        runs.clear();
        statuses.clear();
        workflows.forEach(this::run);
    }

    boolean allPass() {
        return runs.values().stream().allMatch(run -> "SUCCESS".equals(run.conclusion()))
                && statuses.values().stream().allMatch(status -> status.state().equals("SUCCESS"));
    }

    /** Each is a {@link Run} or a {@link Status}. */
    List<Object> contexts() {
        if (hidden) {
            throw new ApiError("FORBIDDEN", "Resource not accessible by personal access token");
        }
        return Stream.<Object>concat(runs.values().stream(), statuses.values().stream())
                .toList();
    }
}
