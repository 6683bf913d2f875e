package io.reviewloop.github;

import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Checks;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The way in to GitHub's API. Every method may throw a {@link GitHubException}. */
public final class GitHub {
    /** GitHub publishes no figure for the extra points of a time-out. What is missing beyond this is taken for others' spending. */
    public static final int MOST_FOR_A_TIME_OUT = 100;

    /** What the probe sees of each pull request: a value that changes when it does. One that is gone has none. */
    public record Probe(Map<NodeId, String> pulses, int points) {}

    /** {@code pulse} is what the probe sees for as long as nothing changes, and {@code points} what the look cost. */
    public record Look(Snapshot snapshot, String pulse, int points) {}

    /** How this host takes a request for a Copilot review. */
    public enum Requesting {
        DIRECT,
        AS_REVIEWER,
        NONE
    }

    private record Login(String token, String login) {}

    private final String name;
    private final GitHubHost host;
    private final Bearer bearer;
    private final Authorship authorship;
    private final Budget budget;
    private final WritePacer pacer;
    private final Api api;
    private final Snapshots snapshots;
    private final AgentTasks agentTasks;
    private final JobLogs jobLogs;
    private final Rest actions;
    private final Directory directory;
    private volatile @Nullable Login viewer;

    GitHub(String name, Bearer bearer, GitHubs.Setup setup, Authorship authorship) {
        this.name = name;
        this.host = setup.host();
        this.bearer = bearer;
        this.authorship = authorship;
        this.budget = new Budget(name, setup.allowances(), setup.clock());
        this.pacer = new WritePacer(name, setup.writeLimits(), setup.allowances(), setup.clock());
        var access = new Access(host, bearer, budget);
        this.api = new Api(new Transport(access), authorship);
        this.snapshots = new Snapshots(api);
        this.agentTasks = new AgentTasks(access, pacer);
        this.jobLogs = new JobLogs(access);
        this.actions = new Rest(access, "Give the credential write access to Actions.");
        this.directory = new Directory(api, access);
    }

    public GitHubHost host() {
        return host;
    }

    /** Names the credential in logs, metrics and the database: {@code token} or {@code app:OWNER}. It is no secret. */
    public String name() {
        return name;
    }

    String token() {
        return bearer.token();
    }

    public AgentTasks agentTasks() {
        return agentTasks;
    }

    public Directory directory() {
        return directory;
    }

    public Requesting wayToRequest() {
        return api.capabilities().requesting();
    }

    /** An App's ends in {@code [bot]}. */
    public String login() {
        return bearer.login().orElseGet(this::viewer);
    }

    /** Asked once for each token, since the one that replaces it may be another account's. */
    private String viewer() {
        Login known = viewer;
        if (known == null || !known.token().equals(bearer.token())) {
            String login = api.call("viewer", Map.of(), "/viewer/login").asString();
            known = new Login(bearer.token(), login);
            viewer = known;
        }
        return known.login();
    }

    /** Empty if it does not exist, or the token cannot see it: GitHub does not say which. */
    public Optional<PullRequest> find(PullRequestRef ref) {
        return lookUp(ref).map(Wire::pullRequest);
    }

    /** Like {@link #find}, but refuses one that is too large to work on. */
    public Optional<PullRequest> findWithinLimits(PullRequestRef ref) {
        Optional<JsonNode> found = lookUp(ref);
        found.ifPresent(Sizes::check);
        return found.map(Wire::pullRequest);
    }

    private Optional<JsonNode> lookUp(PullRequestRef ref) {
        return Optional.of(api.send("lookup", Map.of("owner", ref.owner(), "name", ref.name(), "number", ref.number()))
                        .apartFromMissingNodes()
                        .at("/repository/pullRequest"))
                .filter(JsonNode::isObject);
    }

    /** The last hundred pull requests from branches of this name, forks' too. Empty if the repository cannot be seen. */
    public Optional<List<PullRequest>> findByBranch(String owner, String name, String branch) {
        Map<String, Object> variables = new HashMap<>(Map.of("owner", owner, "name", name, "branch", branch));
        List<PullRequest> found = new ArrayList<>();
        // There is more than one page only if GitHub finds a full page too costly.
        while (true) {
            JsonNode page =
                    api.send("lookup-branch", variables).apartFromMissingNodes().at("/repository/pullRequests");
            if (!page.path("nodes").isArray()) {
                return Optional.empty();
            }
            List<PullRequest> older = page.path("nodes")
                    .valueStream()
                    .filter(JsonNode::isObject)
                    .map(Wire::pullRequest)
                    .toList();
            found.addAll(0, older);
            int wanted = Api.LARGEST_PAGE - found.size();
            if (older.isEmpty()
                    || wanted <= 0
                    || !page.at("/pageInfo/hasPreviousPage").asBoolean(false)) {
                return Optional.of(found);
            }
            variables.put("cursor", page.at("/pageInfo/startCursor").asString());
            variables.put(Api.PAGE_SIZE, Math.min(wanted, older.size()));
        }
    }

    public Prospects prospects() {
        return new Prospects(api);
    }

    public Snapshot snapshot(NodeId pullRequestId) {
        return look(pullRequestId).snapshot();
    }

    public Look look(NodeId pullRequestId) {
        return snapshots.take(pullRequestId);
    }

    public Checks.Output outputOf(Checks.Check check, PullRequestRef ref) {
        return new CheckReader(api).outputOf(check, link -> jobLogs.behind(link, ref));
    }

    /** Whether that person has write access, directly or through a team. */
    public boolean canPush(PullRequestRef ref, String person) {
        return api.send("permission", Map.of("owner", ref.owner(), "name", ref.name(), "login", person))
                .apartFromMissingNodes()
                .at("/repository/collaborators/edges")
                .valueStream()
                .anyMatch(edge -> edge.at("/node/login").asString("").equalsIgnoreCase(person)
                        && Wire.allowsPush(edge.path("permission").asString("")));
    }

    /** GitHub takes at most a hundred ids. */
    public Probe probe(List<NodeId> pullRequestIds) {
        Map<NodeId, String> pulses = new HashMap<>();
        List<Api.Batch<NodeId>> batches = api.sendInBatches("probe", pullRequestIds);
        // Each batch that had to be halved cost a point too.
        int points = batches.size() - 1;
        for (Api.Batch<NodeId> batch : batches) {
            Transport.Response response = batch.response();
            // One pull request that we may no longer read, or that is too costly, must not blind us to the rest.
            JsonNode data = response.data().path("nodes").isArray() || response.isTooLarge()
                    ? response.data()
                    : response.whole();
            data.path("nodes")
                    .valueStream()
                    .filter(node -> node.hasNonNull("id"))
                    .forEach(node -> pulses.put(new NodeId(node.path("id").asString()), Pulse.of(node)));
            points += data.at("/rateLimit/cost").asInt(1);
        }
        return new Probe(pulses, points);
    }

    /** How long to wait after spending these points on watching, so that 40% of the hourly budget stays free. */
    public Duration timeToEarn(int points) {
        return budget.timeToEarn(points);
    }

    /** As GitHub last gave it, or the usual figure. */
    public long pointsPerHour() {
        return budget.pointsPerHour();
    }

    /** Empty until GitHub has answered in the current hour. */
    public Optional<ApiBudget> budget() {
        return budget.reading();
    }

    /** By anybody with this credential. It takes a call, and is 0 if GitHub does not answer or a new hour has begun. */
    public int pointsSpentSince(ApiBudget earlier) {
        try {
            api.send("viewer", Map.of());
        } catch (GitHubException e) {
            return 0;
        }
        return budget().filter(now -> now.resetAt().equals(earlier.resetAt()))
                .map(now -> (int) (earlier.remaining() - now.remaining()))
                .orElse(0);
    }

    /**
     * Runs {@code write}, which makes one mutation, in that pull request's turn. If the turn is more than a few seconds
     * off, this throws {@code PACED} with a time at which to come back, and the place in the queue is kept until then.
     */
    public <T> T write(PullRequestRef ref, Function<Mutations, T> write) {
        budget.check();
        String login = login();
        authorship.willWriteAs(login);
        return pacer.inTurn(ref, () -> {
            budget.check();
            return write.apply(new Mutations(api, actions, snapshots, login));
        });
    }
}
