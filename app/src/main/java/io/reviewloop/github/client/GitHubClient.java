package io.reviewloop.github.client;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.auth.BearerTokenSource;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.auth.OwnCommentDetector;
import io.reviewloop.github.client.GitHubClientRegistry.SharedSetup;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.github.ratelimit.RateLimitTracker;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.ReviewerRoles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Client for GitHub's API, using one credential. Every method may throw a {@link GitHubException}. */
public final class GitHubClient {
    /** GitHub publishes no cost for a timed-out query. Missing points beyond this many count as spent by others. */
    public static final int MAX_TIMEOUT_PENALTY_POINTS = 100;

    /** A pull request that no longer exists has no fingerprint. {@code points} is what the probe cost. */
    public record ProbeResult(Map<NodeId, String> fingerprints, Map<NodeId, PullRequest.State> notOpen, int points) {}

    /** A probe returns the same {@code fingerprint} while nothing changes. {@code points} is the snapshot's cost. */
    public record SnapshotResult(Snapshot snapshot, String fingerprint, String activity, int points) {}

    private record CachedLogin(String token, String login) {}

    private final String name;
    private final GitHubApiAccess access;
    private final OwnCommentDetector ownComments;
    private final RateLimitTracker rateLimit;
    private final WritePacer pacer;
    private final GitHubGraphQlApi api;
    private final AgentTaskClient agentTasks;
    private final ActionsJobLogReader jobLogs;
    private final GitHubRestClient actions;
    private final GitHubRestClient statuses;
    private final GitHubDirectory directory;
    private volatile @Nullable CachedLogin viewer;

    GitHubClient(String name, BearerTokenSource bearer, SharedSetup setup, OwnCommentDetector ownComments) {
        this.name = name;
        this.ownComments = ownComments;
        this.rateLimit = new RateLimitTracker(name, setup.rateLimits(), setup.clock());
        this.pacer = new WritePacer(name, setup.writeLimits(), setup.rateLimits(), setup.clock());
        this.access = new GitHubApiAccess(setup.host(), bearer, rateLimit);
        this.api =
                new GitHubGraphQlApi(new GraphQlTransport(access), ownComments, setup.reviewer(), setup.ownWorkflow());
        this.agentTasks = new AgentTaskClient(access, pacer);
        this.jobLogs = new ActionsJobLogReader(access);
        this.actions = new GitHubRestClient(access, "Give the credential write access to Actions.");
        this.statuses = new GitHubRestClient(access, "Give the credential write access to Commit statuses.");
        this.directory = new GitHubDirectory(api, new GitHubRestClient(access, GitHubDirectory.MEMBERS_REMEDY));
    }

    public GitHubHost host() {
        return access.host();
    }

    /** Returns {@code token} or {@code app:OWNER}, the credential's name in logs, metrics and the database. */
    public String name() {
        return name;
    }

    BearerTokenSource bearer() {
        return access.bearer();
    }

    public AgentTaskClient agentTasks() {
        return agentTasks;
    }

    public GitHubDirectory directory() {
        return directory;
    }

    public Reviewer reviewer() {
        return api.reviewer();
    }

    /** Returns empty if the host offers no way to request a review. */
    public Optional<RequestMethod> requestMethod() {
        return api.capabilities().requestMethod();
    }

    /** Returns the credential's login. An App's login ends in {@code [bot]}. */
    public String login() {
        return bearer().login().orElseGet(this::viewer);
    }

    /**
     * Returns the login, and has its comments recognised as ours from now on. GitHub may not say so itself for an
     * installation token.
     */
    public String registerLogin() {
        String login = login();
        ownComments.registerOwnLogin(login);
        return login;
    }

    /** Fetches the login once for each token, because a replacement token may belong to another account. */
    private String viewer() {
        CachedLogin known = viewer;
        if (known == null || !known.token().equals(bearer().token())) {
            String login = api.call("viewer", Map.of(), "/viewer/login").asString();
            known = new CachedLogin(bearer().token(), login);
            viewer = known;
        }
        return known.login();
    }

    /** Returns empty if the pull request does not exist or the token cannot see it. GitHub does not say which. */
    public Optional<PullRequest> find(PullRequestRef ref) {
        return lookUp(ref).map(GitHubJson::pullRequest);
    }

    /** Like {@link #find}, but throws if the pull request is too large to work on. */
    public Optional<PullRequest> findWithinLimits(PullRequestRef ref) {
        Optional<JsonNode> found = lookUp(ref);
        found.ifPresent(PullRequestSizeLimits::check);
        return found.map(GitHubJson::pullRequest);
    }

    private Optional<JsonNode> lookUp(PullRequestRef ref) {
        return Optional.of(api.send("lookup", Map.of("owner", ref.owner(), "name", ref.name(), "number", ref.number()))
                        .dataIgnoringMissingNodes()
                        .at("/repository/pullRequest"))
                .filter(JsonNode::isObject);
    }

    /** Returns the last hundred pull requests from such a branch, in forks too. Empty if the repository is hidden. */
    public Optional<List<PullRequest>> findByBranch(String owner, String name, String branch) {
        Map<String, Object> variables = new HashMap<>(Map.of("owner", owner, "name", name, "branch", branch));
        List<PullRequest> found = new ArrayList<>();
        // There is more than one page only if GitHub finds a full page too costly.
        while (true) {
            JsonNode page = api.send("lookup-branch", variables)
                    .dataIgnoringMissingNodes()
                    .at("/repository/pullRequests");
            if (!page.path("nodes").isArray()) {
                return Optional.empty();
            }
            List<PullRequest> older = page.path("nodes")
                    .valueStream()
                    .filter(JsonNode::isObject)
                    .map(GitHubJson::pullRequest)
                    .toList();
            found.addAll(0, older);
            int wanted = GitHubGraphQlApi.MAX_PAGE_SIZE - found.size();
            boolean hasMore = page.at("/pageInfo/hasPreviousPage").asBoolean(false);
            if (older.isEmpty() || wanted <= 0 || !hasMore) {
                return Optional.of(found);
            }
            variables.put("cursor", page.at("/pageInfo/startCursor").asString());
            variables.put(GitHubGraphQlApi.PAGE_SIZE, Math.min(wanted, older.size()));
        }
    }

    public EnrolmentCandidateClient candidateClient() {
        return new EnrolmentCandidateClient(api);
    }

    public Snapshot snapshot(NodeId pullRequestId) {
        return takeSnapshot(pullRequestId).snapshot();
    }

    public SnapshotResult takeSnapshot(NodeId pullRequestId) {
        return new SnapshotReader(api).take(pullRequestId);
    }

    public Checks readBaseChecks(NodeId pullRequestId) {
        return new CheckReader(api).readBaseChecks(pullRequestId);
    }

    public BotSignals readBotSignals(Snapshot snapshot, ReviewerRoles roles) {
        return new BotActivityReader(api).readSignals(snapshot, roles);
    }

    /** Whether these threads, and all that the merge guard reads, are still as in the snapshot. */
    public boolean isUnchanged(Snapshot snapshot, List<ReviewThread> threads) {
        return new SnapshotRechecker(api).isUnchanged(snapshot, threads);
    }

    public Checks.Output readCheckOutput(Checks.Check check, PullRequestRef ref) {
        return new CheckReader(api).readOutput(check, link -> jobLogs.readLog(link, ref));
    }

    /** Returns whether the person has write access, directly or through a team. */
    public boolean canPush(PullRequestRef ref, String person) {
        return api.send("permission", Map.of("owner", ref.owner(), "name", ref.name(), "login", person))
                .dataIgnoringMissingNodes()
                .at("/repository/collaborators/edges")
                .valueStream()
                .anyMatch(edge -> edge.at("/node/login").asString("").equalsIgnoreCase(person)
                        && GitHubJson.allowsPush(edge.path("permission").asString("")));
    }

    /** Fetches the fingerprints of pull requests. GitHub accepts at most a hundred ids. */
    public ProbeResult probe(List<NodeId> pullRequestIds) {
        Map<NodeId, String> fingerprints = new HashMap<>();
        Map<NodeId, PullRequest.State> notOpen = new HashMap<>();
        List<GitHubGraphQlApi.Batch<NodeId>> batches = api.sendInBatches("probe", pullRequestIds);
        // Each batch that had to be halved also cost a point.
        int points = batches.size() - 1;
        for (GitHubGraphQlApi.Batch<NodeId> batch : batches) {
            GraphQlTransport.Response response = batch.response();
            // One unreadable or too expensive pull request must not hide the results for the others.
            JsonNode data = response.data().path("nodes").isArray() || response.isTooLarge()
                    ? response.data()
                    : response.requireComplete();
            for (JsonNode node : data.path("nodes")) {
                if (node.hasNonNull("id")) {
                    var id = new NodeId(node.path("id").asString());
                    fingerprints.put(id, PullRequestFingerprint.of(node));
                    String state = node.path("state").asString("");
                    if (state.equals("CLOSED") || state.equals("MERGED")) {
                        notOpen.put(id, PullRequest.State.valueOf(state));
                    }
                }
            }
            points += data.at("/rateLimit/cost").asInt(1);
        }
        return new ProbeResult(fingerprints, notOpen, points);
    }

    public RateLimitTracker rateLimit() {
        return rateLimit;
    }

    /** Makes one call to count what anyone has spent. Returns 0 if that fails or a new window has begun. */
    public int pointsSpentSince(ApiQuota earlier) {
        try {
            api.send("viewer", Map.of());
        } catch (GitHubException e) {
            return 0;
        }
        return rateLimit
                .currentQuota()
                .filter(now -> now.resetAt().equals(earlier.resetAt()))
                .map(now -> (int) (earlier.remaining() - now.remaining()))
                .orElse(0);
    }

    /** Runs {@code write}, which must make one mutation, as {@link WritePacer#runPaced} allows. */
    public Optional<WritePacingRules.RetryLater> write(PullRequestRef ref, Consumer<GitHubMutations> write) {
        rateLimit.requireNotLimited();
        String login = registerLogin();
        return pacer.runPaced(ref, () -> {
            rateLimit.requireNotLimited();
            write.accept(new GitHubMutations(api, actions, statuses, login, access.startDeadline()));
        });
    }
}
