package io.reviewloop.github.client;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.auth.UserTokenSource;
import io.reviewloop.github.client.GitHubAgentTask.State;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Client for the REST API of Copilot's coding agent, which can start, list and read tasks, but not stop them. */
public record AgentTaskClient(GitHubRestClient rest, GitHubApiAccess access, WritePacer pacer) {
    public static final String USER_TOKEN_REQUIRED =
            "Only a user's token can start the coding agent, and a GitHub App's cannot.";

    private static final String PERMISSION_REMEDY =
            "The coding agent must be enabled for the repository and for the token's owner, and the token must be a user's, with read and write access to Agent tasks.";
    private static final String TASKS = "/agents/repos/{owner}/{name}/tasks";
    private static final int PAGE_SIZE = 100;
    private static final int MAX_PAGES = 10;

    /** The model and custom agent to use. GitHub chooses a default for an empty value. */
    public record AgentOptions(String model, String customAgent) {}

    AgentTaskClient(GitHubApiAccess access, WritePacer pacer) {
        this(new GitHubRestClient(access, PERMISSION_REMEDY), access, pacer);
    }

    /** Starts a paid task, or returns when to retry. {@code beforeSending} runs at its turn, and may throw. */
    public Optional<WritePacingRules.RetryLater> start(
            PullRequestRef ref,
            String baseBranch,
            String prompt,
            AgentOptions options,
            Runnable beforeSending,
            Consumer<GitHubAgentTask> started) {
        // Never send head_ref, which would make the agent commit to the pull request's own branch. Set
        // create_pull_request explicitly: its documented default is false, but users report that it is true.
        Map<String, Object> body =
                new HashMap<>(Map.of("prompt", prompt, "base_ref", baseBranch, "create_pull_request", false));
        body.put("model", options.model());
        body.put("custom_agent", options.customAgent());
        body.values().removeIf(""::equals);
        if (access.bearer() instanceof UserTokenSource user
                && !user.credential().isPresent()) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    USER_TOKEN_REQUIRED + " " + user.credential().missingMessage());
        }
        access.rateLimit().requireNotLimited();
        return pacer.runPaced(ref, () -> {
            WriteDeadline deadline = access.startDeadline();
            beforeSending.run();
            started.accept(parseTask(rest.write(deadline, body, TASKS, ref.owner(), ref.name())));
        });
    }

    public GitHubAgentTask get(PullRequestRef ref, String id) {
        return parseTask(rest.get(TASKS + "/{id}", ref.owner(), ref.name(), id));
    }

    /** Finds the task that started from this branch. Its name is of no use, because GitHub rewrites names. */
    public Optional<GitHubAgentTask> find(PullRequestRef ref, String baseBranch, Instant since) {
        for (int page = 1; page <= MAX_PAGES; page++) {
            String path = TASKS + "?since={since}&sort=created_at&per_page={size}&page={page}";
            JsonNode listed = rest.get(path, ref.owner(), ref.name(), TextFormat.time(since), PAGE_SIZE, page)
                    .path("tasks");
            if (!listed.isArray()) {
                throw rest.unavailable("the response lists no tasks");
            }
            Optional<GitHubAgentTask> found = listed.valueStream()
                    .map(this::parseTask)
                    .filter(task ->
                            task.baseBranch() == null || task.baseBranch().equals(baseBranch))
                    // The list omits sessions, which show the branch earlier than artifacts do.
                    .map(task -> get(ref, task.id()))
                    .filter(task -> baseBranch.equals(task.baseBranch()))
                    .findFirst();
            if (found.isPresent() || listed.size() < PAGE_SIZE) {
                return found;
            }
        }
        return Optional.empty();
    }

    private GitHubAgentTask parseTask(JsonNode task) {
        if (!task.hasNonNull("id") || !task.hasNonNull("state")) {
            throw rest.unavailable("the response is not a task");
        }
        String state = task.path("state").asString();
        State known = Stream.of(State.values())
                .filter(each -> each.name().equalsIgnoreCase(state))
                .findFirst()
                .orElse(State.WORKING);
        String error = String.join(" ", task.path("sessions").findValuesAsString("message"));
        return new GitHubAgentTask(
                task.path("id").asString(), known, branch(task, "base_ref"), branch(task, "head_ref"), error);
    }

    private static @Nullable String branch(JsonNode task, String field) {
        return Stream.of("artifacts", "sessions")
                .flatMap(place -> task.path(place).findValues(field).stream())
                .map(name -> name.stringValue("").replaceFirst("^refs/heads/", ""))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(null);
    }
}
