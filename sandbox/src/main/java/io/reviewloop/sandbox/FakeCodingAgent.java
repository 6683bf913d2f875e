package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copilot's coding agent in one repository. A task advances one step each time it is read: first it is queued and shows
 * nothing, then it has a session and a branch, and then it ends. It cannot be cancelled.
 */
public final class FakeCodingAgent {
    /** What a task does, given its prompt. */
    private record Plan(
            Function<String, Map<String, String>> files,
            String state,
            @Nullable String error) {}

    record Request(
            @Nullable String prompt,
            @Nullable String baseRef,
            @Nullable String headRef,
            @Nullable Boolean createPullRequest) {}

    private final SandboxState sandboxState;
    private final FakeRepository repository;
    private final Queue<Plan> plans = new ArrayDeque<>();
    private final List<Task> tasks = new ArrayList<>();
    private boolean held;

    FakeCodingAgent(SandboxState sandboxState, FakeRepository repository) {
        this.sandboxState = sandboxState;
        this.repository = repository;
    }

    /**
     * Plans the next task: it commits the files that {@code files} returns for its prompt. A task without a plan
     * completes with no change.
     */
    public void will(Function<String, Map<String, String>> files) {
        willEnd("completed", null, files);
    }

    public void willEnd(String state, @Nullable String error, Function<String, Map<String, String>> files) {
        synchronized (sandboxState) {
            plans.add(new Plan(files, state, error));
        }
    }

    /** While {@code hold} is true, tasks stay in progress. */
    public void hold(boolean hold) {
        synchronized (sandboxState) {
            held = hold;
        }
    }

    /** The prompt of each task that was started, and so would have been paid for. */
    public List<String> prompts() {
        synchronized (sandboxState) {
            return tasks.stream().map(task -> task.prompt).toList();
        }
    }

    /**
     * A plan that commits these files and the report that the prompt asks for. {@code statuses} gives each finding's
     * status, in order.
     */
    public static Function<String, Map<String, String>> edits(Map<String, String> files, String... statuses) {
        return prompt -> {
            Map<String, String> all = new HashMap<>(files);
            all.putAll(report(prompt, statuses));
            return all;
        };
    }

    private static Map<String, String> report(String prompt, String... statuses) {
        List<String> ids = Pattern.compile("(?m)^Finding (\\d+):")
                .matcher(prompt)
                .results()
                .map(found -> found.group(1))
                .toList();
        List<Map<String, Object>> results = IntStream.range(0, statuses.length)
                .mapToObj(index -> Map.<String, Object>of(
                        "id",
                        Long.valueOf(ids.get(index)),
                        "status",
                        statuses[index],
                        "files",
                        List.of(),
                        "summary",
                        "Reported " + statuses[index] + "."))
                .toList();
        String name = Pattern.compile("a file named `(.+?)`")
                .matcher(prompt)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return Map.of(name, HttpExchanges.JSON.writeValueAsString(Map.of("results", results)));
    }

    /** The current state of each task. */
    public List<String> states() {
        synchronized (sandboxState) {
            return tasks.stream().map(task -> task.state).toList();
        }
    }

    /** Every branch of the repository, whoever made it. */
    public List<String> branches() {
        return repository
                .git()
                .text("for-each-ref", "--format=%(refname:strip=2)", "refs/heads")
                .lines()
                .toList();
    }

    /** Empty if the request is not valid. */
    Optional<Map<String, Object>> start(Request request) {
        String base = requireNonNullElse(request.baseRef(), FakeRepository.DEFAULT_BRANCH);
        if (request.prompt() == null
                || request.prompt().isBlank()
                || !branches().contains(base)) {
            return Optional.empty();
        }
        // As users report of GitHub: head_ref counts only for a pull request's branch, and a pull request is opened
        // unless the request turns that off.
        String head = request.headRef() != null
                        && !repository.pullRequestsFrom(request.headRef()).isEmpty()
                ? request.headRef()
                : "copilot/task-" + (tasks.size() + 1);
        var task = new Task(request.prompt(), base, head, !Objects.equals(request.createPullRequest(), false));
        tasks.add(task);
        return Optional.of(task.summary());
    }

    /** Newest first. */
    List<Map<String, Object>> list(Instant since) {
        List<Map<String, Object>> listed = new ArrayList<>();
        tasks.stream().filter(task -> !task.updatedAt.isBefore(since)).forEach(task -> listed.add(0, task.summary()));
        return listed;
    }

    Optional<Map<String, Object>> readAndAdvance(String id) {
        return tasks.stream().filter(task -> task.id.equals(id)).findFirst().map(task -> {
            Map<String, Object> seen = task.detail();
            task.advance();
            return seen;
        });
    }

    private final class Task {
        private final String id = UUID.randomUUID().toString();
        private final Plan plan = requireNonNullElse(plans.poll(), new Plan(prompt -> Map.of(), "completed", null));
        private final Instant createdAt = sandboxState.now();
        private final String prompt;
        private final String base;
        private final String head;
        private final boolean opensPullRequest;
        private Instant updatedAt = createdAt;
        private String state = "queued";
        private @Nullable String error;
        private @Nullable String tip;

        Task(String prompt, String base, String head, boolean opensPullRequest) {
            this.prompt = prompt;
            this.base = base;
            this.head = head;
            this.opensPullRequest = opensPullRequest;
        }

        void advance() {
            if (state.equals("queued") && !branches().contains(base)) {
                moveTo("failed", "The base branch does not exist.");
            } else if (state.equals("queued")) {
                tip = repository.git().tip(branches().contains(head) ? head : base);
                commit("Initial plan", Map.of());
                if (opensPullRequest) {
                    repository.open("[WIP] Addressing review feedback", repository, head, base);
                }
                moveTo("in_progress", null);
            } else if (state.equals("in_progress") && !held) {
                // The agent commits from its own checkout, so this restores a branch that was deleted meanwhile.
                commit("Fix the findings", plan.files().apply(prompt));
                moveTo(plan.state(), plan.error());
            }
        }

        private void commit(String message, Map<String, String> files) {
            repository.git().commit(head, tip, message, files);
            tip = repository.git().tip(head);
            repository.branchesMoved();
        }

        private void moveTo(String next, @Nullable String why) {
            state = next;
            error = why;
            updatedAt = sandboxState.now();
        }

        Map<String, Object> summary() {
            List<Object> artifacts = new ArrayList<>();
            if (tip != null && !state.equals("in_progress")) {
                artifacts.add(artifact("branch", Map.of("base_ref", base, "head_ref", head)));
            }
            if (tip != null && opensPullRequest) {
                artifacts.add(artifact("pull", Map.of("id", 1)));
            }
            return Map.of(
                    "id",
                    id,
                    "name",
                    "Addressing review feedback",
                    "state",
                    state,
                    "artifacts",
                    artifacts,
                    "created_at",
                    createdAt.toString(),
                    "updated_at",
                    updatedAt.toString());
        }

        Map<String, Object> detail() {
            Map<String, Object> session = new HashMap<>(Map.of(
                    "id",
                    "session-" + id,
                    "state",
                    state,
                    "prompt",
                    prompt,
                    "base_ref",
                    base,
                    "head_ref",
                    head,
                    "created_at",
                    createdAt.toString()));
            Optional.ofNullable(error).ifPresent(message -> session.put("error", Map.of("message", message)));
            Map<String, Object> detail = new HashMap<>(summary());
            detail.put("sessions", state.equals("queued") ? List.of() : List.of(session));
            return detail;
        }
    }

    private static Map<String, Object> artifact(String type, Map<String, Object> data) {
        return Map.of("provider", "github", "type", type, "data", data);
    }
}
