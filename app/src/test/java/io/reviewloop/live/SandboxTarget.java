package io.reviewloop.live;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A new sandbox that provides everything a test can need, so no test is skipped. */
final class SandboxTarget implements ContractTestTarget {
    private final Sandbox sandbox;
    private final FakeRepository repository;
    private final LiveSettings settings;
    private final Map<String, FakePullRequest> pullRequests = new HashMap<>();

    SandboxTarget(Path folder) throws IOException {
        sandbox = Sandbox.start(folder, Clock.systemUTC(), Sandbox.Schema.CURRENT);
        repository = sandbox.createRepository("harbour/ferry", Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        sandbox.app().install("harbour");
        // The sandbox has no teams: it treats access through a team like any other access.
        sandbox.people().named("team-member").writes(repository);
        Path key = Files.writeString(folder.resolve("app.pem"), FakeApp.privateKey());
        settings = new LiveSettings(
                Map.of(
                        Variable.URL,
                        sandbox.url(),
                        Variable.TOKEN,
                        Sandbox.TOKEN,
                        Variable.REPOSITORY,
                        repository.name(),
                        Variable.APP_CLIENT_ID,
                        FakeApp.CLIENT_ID,
                        Variable.APP_KEY,
                        key.toString(),
                        Variable.TEAM,
                        "reviewers",
                        Variable.TEAM_MEMBER,
                        "team-member",
                        Variable.REVIEWER,
                        "teammate",
                        Variable.RUN_ACTIONS,
                        "true",
                        Variable.BUY_REVIEWS,
                        "true"),
                Duration.ofMillis(5));
    }

    FaultInjector faults() {
        return sandbox.faults();
    }

    @Override
    public LiveSettings settings() {
        return settings;
    }

    @Override
    public String openPullRequest(String branch, String base, String repositoryId) {
        FakePullRequest pullRequest = repository.openPullRequestFrom(branch, base);
        pullRequest.copilot().willAlways(number -> new CopilotScript.Silence(true));
        pullRequests.put(pullRequest.id(), pullRequest);
        return pullRequest.id();
    }

    @Override
    public void submitReview(String pullRequest, InlineComment comment) {
        pullRequests.get(pullRequest).review(FakeAccount.TOKEN_OWNER, "", comment);
    }

    @Override
    public void startPendingReview(String pullRequest) {
        pullRequests.get(pullRequest).startDraftReview();
    }

    @Override
    public void requestPerson(String pullRequest, String login) {
        pullRequests.get(pullRequest).requestReviewFrom(FakeAccount.writer(login));
    }

    @Override
    public void requestTeam(String pullRequest, String slug) {
        pullRequests.get(pullRequest).requestReviewFromTeam();
    }

    @Override
    public Map<String, String> workflowFiles() {
        return Map.of();
    }

    @Override
    public void runCheck(String pullRequest, String conclusion) {
        pullRequests.get(pullRequest).checks().report(CHECK, conclusion, "");
    }

    @Override
    public void afterForcePush(String pullRequest, String commit) {
        pullRequests.get(pullRequest).forcePushTo(commit);
    }

    @Override
    public void letCopilotFinish(String pullRequest) {
        pullRequests.get(pullRequest).copilot().submit(CopilotScript.clean());
    }

    @Override
    public void cleanUp() {
        pullRequests.values().forEach(FakePullRequest::close);
    }

    @Override
    public void stop() {
        sandbox.close();
    }
}
