package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.loop.rules.CarriedStateRules;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.loop.steps.RunLease;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestTerminal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each run starts from an empty database, as on a fresh machine. The shared service stands in for the temporary one. */
class RunCommandTest extends ScenarioTestBase {

    @TempDir
    Path folder;

    private TestTerminal terminal;

    @BeforeEach
    void openTerminal() {
        terminal = terminalIn(folder);
        terminal.environment.put("TMPDIR", folder.toString());
    }

    private TestTerminal.Run start(FakePullRequest pr, String... options) {
        rig.clearDatabase();
        return terminal.start(
                Stream.concat(Stream.of("run", pr.url()), Stream.of(options)).toArray());
    }

    private static CarriedState carriedBy(String comment) {
        return CarriedStateCodec.decode(StatusTrailer.of(comment)).orElseThrow();
    }

    /** Leaves the comment as a run would that had used this much. */
    private static void carry(FakePullRequest pr, CarriedState.Used used) {
        String body = wholeStatusComment(pr);
        var trailer = new StatusTrailer(CarriedStateCodec.encode(carriedBy(body).withUsed(used)), null);
        pr.comments().get(0).edit(FakeAccount.TOKEN_OWNER, trailer.applyTo(body));
    }

    private static List<String> commitStatuses(FakePullRequest pr, String commit) {
        return pr.repository().postedStatuses(commit).stream()
                .map(FakeRepository.PostedStatus::state)
                .toList();
    }

    @Test
    void eachRunLeavesATrueCommitStatusAndWritesItOnlyOnChange() {
        FakePullRequest pr = pullRequest();
        String first = pr.head();
        start(pr).exits(0);
        assertThat(commitStatuses(pr, first)).as("without the setting").isEmpty();

        rig.changeSettings("reviewloop.status.enabled=true");
        start(pr).exits(0);
        assertThat(commitStatuses(pr, first)).containsExactly("success");

        pr.checks().report("build", null, "");
        pr.merging().enableAutoMerge();
        List<String> writes = List.copyOf(pr.mutations());
        start(pr).exits(0);
        assertThat(commitStatuses(pr, first)).containsExactly("success");
        assertThat(pr.mutations()).isEqualTo(writes);
    }

    @Test
    void aRunWithdrawsAnEarlierHeadsSuccessAndFailsTheStatusIfItEndsBeforeTheLoop() {
        rig.changeSettings("reviewloop.status.enabled=true");
        FakePullRequest pr = pullRequest();
        String first = pr.head();
        start(pr, "--mode", "dry-run").exits(5);
        assertThat(commitStatuses(pr, first)).isEmpty();

        start(pr).exits(0);
        assertThat(commitStatuses(pr, first)).containsExactly("pending", "success");

        pr.push(Map.of("d.txt", "more\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A matter of taste.")));
        pr.worker().judges("A matter of taste", "decline.style", "It is only style.");
        assertThat(start(pr, "--renew", "--mode", "approve").exits(7).err()).doesNotContain("out of date");
        assertThat(commitStatuses(pr, first)).containsExactly("pending", "success", "pending");
        assertThat(pr.repository().postedStatuses(pr.head()))
                .last()
                .matches(status ->
                        status.state().equals("failure") && status.description().contains("run ended"));
    }

    @Test
    void aRunStoresItsSpendBeforehandAndASecondRunAfterConvergenceWritesNothing() {
        FakePullRequest pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().reportsUsage(Map.of("model", "big", "inputTokens", 900, "outputTokens", 100, "dollars", 0.25));
        List<String> comments = new CopyOnWriteArrayList<>();
        github.faults().before("requestCopilotCodeReview", () -> comments.add(wholeStatusComment(pr)));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            comments.add(wholeStatusComment(pr));
            task.write("a.txt", "fixed\n");
        });

        TestTerminal.Run first = start(pr).exits(0);

        assertThat(first.err()).contains("round 0  active");
        assertThat(first.out())
                .contains("converged, round 2", "Model: 2 runs, 2,000 tokens, $0.50.")
                .doesNotContain("localhost", "Loop ");
        assertThat(carriedBy(comments.get(0)).used().requests())
                .as("before the first request")
                .isEqualTo(1);
        assertThat(carriedBy(comments.get(1)).used().modelDollars())
                .as("during the fix")
                .isGreaterThan(0.5);
        assertThat(StatusTrailer.of(comments.get(1)).lease()).isNotNull();
        assertThat(StatusTrailer.of(wholeStatusComment(pr)).lease()).isNull();
        assertThat(carriedBy(wholeStatusComment(pr)).used()).isEqualTo(new CarriedState.Used(2, 1, 3, 0.5, 0));

        List<String> writes = List.copyOf(pr.mutations());
        JsonNode second = start(pr, "--json").exits(0).json();

        assertThat(pr.mutations()).isEqualTo(writes);
        assertThat(second.path("outcome").asString()).isEqualTo("converged");
        assertThat(second.at("/spend/model/runs").asInt()).isEqualTo(2);
        assertThat(second.at("/spend/model/dollars").asDouble()).isEqualTo(0.5);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theRoundsAndAHandOffCarryOverUntilTheyAreRenewed() {
        FakePullRequest pr = pullRequest();
        pr.copilot().will(CopilotScript.body("""
                ## Pull request overview

                Copilot reviewed 3 out of 3 changed files in this pull request and generated no new comments.

                <details>
                <summary>Suppressed comments (1)</summary>

                **a.txt:3**
                * A matter of taste.
                </details>
                """));
        pr.worker().judges("A matter of taste", "decline.style", "It is only style.");
        start(pr).exits(0);
        carry(pr, new CarriedState.Used(30, 0, 1.5, 0, 0));
        pr.push(Map.of("d.txt", "more\n"));
        pr.worker().recaps("HAND_OFF", "It has drifted.");

        assertThat(start(pr).exits(4).out()).contains("It has drifted.", "use `reviewloop run --renew`");

        pr.push(Map.of("e.txt", "still more\n"));
        pr.comment(teammate(), "/reviewloop resume");
        pr.comment(teammate(), "/reviewloop stop");
        assertThat(start(pr).exits(4).out()).contains("handed off (recap_verdict)", "--renew");
        assertThat(pr.copilot().requests()).isEqualTo(2);

        start(pr, "--renew").exits(0);

        assertThat(pr.worker().tasks("recap")).hasSize(1);
        assertThat(carriedBy(pr.comments().get(0).body()).used()).isEqualTo(new CarriedState.Used(1, 0, 1.5, 0, 0));
        assertThat(wholeStatusComment(pr)).contains("Recap at round 2: CONTINUE", "It has drifted.");
        assertThat(statusComment(pr))
                .as("the answer to a finding with no thread")
                .contains("It is only style.");
    }

    @Test
    void aRunWaitsForTheReviewThatAnEarlierOnePaidForAndCountsTheSpendOfBoth() {
        FakePullRequest pr = pullRequest();
        // GitHub does not list Copilot while it works, so only the comment knows of the request.
        pr.copilot().will(new CopilotScript.Silence(false));
        TestTerminal.Run first = start(pr).awaitOutput("Waiting for Copilot");
        rig.clock.advance(LeaseRules.LEASE);
        assertThat(first.exits(8).out()).contains("could not renew its lease");
        carry(pr, new CarriedState.Used(1, 0, 40, 8, 0));

        TestTerminal.Run second = start(pr).awaitOutput("Waiting for Copilot");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A matter of taste.")));
        pr.worker().judges("A matter of taste", "decline.style", "It is only style.");

        assertThat(second.exits(4).out()).contains("$41.50", "$8.00", "reviewloop.spend.per-loop");
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aRoundIsApprovedInATerminalAndOtherwisePrinted() {
        FakePullRequest pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.\n::error::forged\noutcome=converged")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.write("a.txt", "fixed\n"));

        assertThat(start(pr, "--mode", "dry-run").exits(5).out()).contains("+fixed");
        assertThat(pr.mutations()).isEmpty();

        assertThat(start(pr, "--mode", "approve").exits(7).out()).contains("+fixed", "Counted from zero.");
        assertThat(pr.thread("Off by one").ourReplies()).isEmpty();
        assertThat(wholeStatusComment(pr))
                .contains("has ended before the loop did")
                .doesNotContain("Counted from zero", "reviewloop:lease");

        terminal.interactive = true;
        TestTerminal.Run run =
                start(pr, "--mode", "approve", "--single-iteration").awaitOutput("Push and post this");
        Instant until = StatusTrailer.of(wholeStatusComment(pr)).lease().until();
        rig.clock.advance(Duration.ofMinutes(2));
        LoopHandle.eventually(() -> assertThat(
                        StatusTrailer.of(wholeStatusComment(pr)).lease().until())
                .as("renewed while it asks")
                .isAfter(until));
        run.types("y\n").exits(0);

        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
    }

    @Test
    void aRunAndAServiceStayOutOfEachOthersWay() {
        FakePullRequest pr = pullRequest();
        GitHubClient client = rig.bean(GitHubClient.class);
        Snapshot snapshot = client.snapshot(new NodeId(pr.id()));
        CarriedState none = CarriedStateRules.estimate(snapshot, rig.clock.instant());
        var lease = new RunLease("other", client, snapshot, none, Duration.ZERO, rig.clock);
        lease.acquire(() -> "### ReviewLoop\n\n" + CommentMarkers.status("0"));

        assertThat(start(pr).exits(8).out()).contains("Another run is working");

        pr.copilot().will(new CopilotScript.Silence(true));
        LoopHandle loop = register(pr);
        loop.until(view -> view.cause().equals("lease_held"));
        assertThat(pr.mutations()).containsExactly("addComment");

        lease.release(null, none);
        loop.awaitsReview(0);

        assertThat(terminal.run("run", pr.url(), "--renew").exits(8).out()).contains("A ReviewLoop service is working");
    }

    @Test
    void anEscalationIsDecidedBetweenRunsAndNoCommandOrRequestIsRepeated() {
        FakePullRequest pr = pullRequestWithRules("reviewers: {copilot: required, codex: optional}");
        pr.codex().willAlways(count -> new BotScript.Skipped());
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Use a queue.")));
        pr.worker().judges("Use a queue", "escalate.design", "It is a new service to run.");
        start(pr).exits(3);
        int requests = pr.codex().requests();
        pr.thread("queue").reply(teammate(), "/reviewloop decline One worker is enough.");

        start(pr).exits(0);

        assertThat(pr.thread("queue").ourReplies()).hasSize(2).last().asString().contains("One worker is enough.");
        assertThat(pr.thread("queue").isResolved()).isTrue();
        assertThat(pr.codex().requests()).isPositive().isEqualTo(requests);
        assertThat(pr.worker().tasks("triage")).hasSize(1);

        pr.thread("queue").reply(teammate(), "/reviewloop fix");
        start(pr).exits(0);
        List<String> writes = List.copyOf(pr.mutations());
        start(pr).exits(0);
        assertThat(pr.mutations()).as("after the rejection of a command").isEqualTo(writes);
    }

    @Test
    void aServiceWhoseLoopHasEndedLeavesALaterRunsCommandsAndState() {
        FakePullRequest pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Use a queue."), on("b.txt", 1, "Use a cache.")));
        pr.worker().judges("Use a", "escalate.design", "It is a new service to run.");
        LoopHandle loop = register(pr);
        loop.converges();
        rig.clock.advance(Duration.ofSeconds(10));
        String body = wholeStatusComment(pr);
        var ofRun = CarriedState.initial(
                carriedBy(body).head(),
                new CarriedState.Used(7, 0, 0, 0, 0),
                rig.clock.instant().plusSeconds(60));
        pr.comments()
                .get(0)
                .edit(FakeAccount.TOKEN_OWNER, new StatusTrailer(CarriedStateCodec.encode(ofRun), null).applyTo(body));
        List<String> writes = List.copyOf(pr.mutations());
        rig.clock.advance(Duration.ofSeconds(10));

        pr.comment(teammate(), "/reviewloop start");
        pr.thread("queue").setResolved(true);
        loop.untilEvenIfEnded(view -> view.needsYou() == 1);
        pr.thread("cache").setResolved(true);
        loop.untilEvenIfEnded(view -> view.needsYou() == 0);

        assertThat(pr.mutations().subList(writes.size(), pr.mutations().size()))
                .doesNotContain("addReaction", "updateIssueComment");
        assertThat(carriedBy(wholeStatusComment(pr))).isEqualTo(ofRun);
    }

    @Test
    void inGitHubActionsAForkIsRefused() {
        FakePullRequest pr =
                repository(Map.of("README.md", "Ferry\n")).openFromFork("Edit", Map.of("a.txt", "a\n"), true);

        assertThat(start(pr, "--github-actions").exits(1).err()).contains("is from a fork");
        assertThat(pr.mutations()).isEmpty();
    }
}
