package io.reviewloop.github;

import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequestRef;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tasks of Copilot's coding agent. They can be started, listed and read, but not stopped. */
public final class AgentTasks {
    public static final String NEEDS_A_USER =
            "Only a user's token can start the coding agent, and a GitHub App's cannot.";

    private static final String TASKS = "/agents/repos/{owner}/{name}/tasks";
    private static final int PAGE = 100;
    private static final int MOST_PAGES = 10;

    /** GitHub chooses what is empty. */
    public record Choices(String model, String customAgent) {}

    private final Rest rest;
    private final Access access;
    private final WritePacer pacer;

    AgentTasks(Access access, WritePacer pacer) {
        this.rest = new Rest(
                access,
                "The coding agent must be enabled for the repository and for the token's owner, and the token must be a user's, with read and write access to Agent tasks.");
        this.access = access;
        this.pacer = pacer;
    }

    /**
     * Starts a task, which is paid for, on a new branch off {@code baseBranch}.
     *
     * @param beforeSending runs once it is this write's turn; if it throws, nothing is sent
     */
    public AgentTask start(
            PullRequestRef ref, String baseBranch, String prompt, Choices choices, Runnable beforeSending) {
        // Never head_ref, which would have the agent commit to a pull request's own branch. And create_pull_request
        // is documented as false by default, but reported to be true.
        Map<String, Object> body =
                new HashMap<>(Map.of("prompt", prompt, "base_ref", baseBranch, "create_pull_request", false));
        body.put("model", choices.model());
        body.put("custom_agent", choices.customAgent());
        body.values().removeIf(""::equals);
        if (access.bearer() instanceof UserToken user && !user.credential().isPresent()) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    NEEDS_A_USER + " " + user.credential().missing());
        }
        access.budget().check();
        return pacer.inTurn(ref, () -> {
            WriteDeadline deadline = access.startDeadline();
            beforeSending.run();
            return read(rest.write(deadline, body, TASKS, ref.owner(), ref.name()));
        });
    }

    public AgentTask get(PullRequestRef ref, String id) {
        return read(rest.get(TASKS + "/{id}", ref.owner(), ref.name(), id));
    }

    /** The task that started from this branch. Names are no help, as GitHub rewrites them. */
    public Optional<AgentTask> find(PullRequestRef ref, String baseBranch, Instant since) {
        for (int page = 1; page <= MOST_PAGES; page++) {
            JsonNode listed = rest.get(
                            TASKS + "?since={since}&sort=created_at&per_page={size}&page={page}",
                            ref.owner(),
                            ref.name(),
                            Prose.time(since),
                            PAGE,
                            page)
                    .path("tasks");
            if (!listed.isArray()) {
                throw rest.unavailable("the answer lists no tasks");
            }
            Optional<AgentTask> found = listed.valueStream()
                    .map(this::read)
                    .filter(task ->
                            task.baseBranch() == null || task.baseBranch().equals(baseBranch))
                    // The list leaves out the sessions, which know the branch before any artifact does.
                    .map(task -> get(ref, task.id()))
                    .filter(task -> baseBranch.equals(task.baseBranch()))
                    .findFirst();
            if (found.isPresent() || listed.size() < PAGE) {
                return found;
            }
        }
        return Optional.empty();
    }

    private AgentTask read(JsonNode task) {
        if (!task.hasNonNull("id") || !task.hasNonNull("state")) {
            throw rest.unavailable("the answer is not a task");
        }
        String state = task.path("state").asString();
        return new AgentTask(
                task.path("id").asString(),
                Stream.of(AgentTask.State.values())
                        .filter(known -> known.name().equalsIgnoreCase(state))
                        .findFirst()
                        .orElse(AgentTask.State.WORKING),
                branch(task, "base_ref"),
                branch(task, "head_ref"),
                String.join(" ", task.path("sessions").findValuesAsString("message")));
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
