package io.reviewloop.worker.model;

import static io.reviewloop.sandbox.ScriptedModel.breaksOff;
import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.either;
import static io.reviewloop.sandbox.ScriptedModel.fails;
import static io.reviewloop.sandbox.ScriptedModel.first;
import static io.reviewloop.sandbox.ScriptedModel.refuses;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.sandbox.ProviderFault;
import io.reviewloop.sandbox.ProviderFormat;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.sandbox.ScriptedModel.Turn;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.testing.TestClock;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.VerifyTool;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests a conversation over HTTP, in each provider's format. */
@ParameterizedClass
@EnumSource(ProviderFormat.class)
class ModelConversationTest {
    private static final String TASK = "Say which word it is.";
    private static final Turn ANSWER = says("It is this: {\"word\": \"ferry\"}");
    private static final Turn READ = calls(tool("view", Map.of("path", "word.txt")));

    @Parameter
    ProviderFormat format;

    @TempDir
    Path worktree;

    private final TestClock clock = new TestClock();
    private final List<ModelSpend.Usage> usages = new ArrayList<>();
    private ScriptedModel provider;
    private ModelSettings settings;
    private ModelClient client;
    private ModelConversation.Limits limits = new ModelConversation.Limits(Duration.ofMinutes(1), 10, 1_000_000);
    private int affordableCalls = Integer.MAX_VALUE;
    private VerifyTool verifyTool;

    @BeforeEach
    void startProvider() throws IOException {
        Files.writeString(worktree.resolve("word.txt"), "ferry\n".repeat(100));
        provider = new ScriptedModel();
        connect(Map.of());
    }

    @AfterEach
    void stopProvider() {
        provider.close();
    }

    private void connect(Map<String, String> environment, String... overrides) throws IOException {
        settings = SettingsTest.read(Stream.concat(
                                provider.settings(format).stream(),
                                Stream.of(overrides).map(each -> "reviewloop.worker.model." + each))
                        .toArray(String[]::new))
                .worker()
                .model();
        client = new ModelClient(settings, environment, clock);
    }

    private String run(String prompt) throws TaskFailedException {
        var guard = new ToolRunner.Guard((caller, call) -> Optional.empty(), GuardPolicyParser.BUILT_IN, worktree);
        var tools = new ToolRunner(
                ModelTool.FILE_TOOLS, verifyTool, guard, new ToolCaller("model", worktree.toString(), null, null));
        var spend = new ModelSpend() {
            @Override
            public Optional<String> reasonToStop() {
                return usages.size() < affordableCalls ? Optional.empty() : Optional.of("The cap is reached.");
            }

            @Override
            public void record(Usage usage) {
                usages.add(usage);
            }
        };
        return new ModelConversation(client, settings.modelFor(settings.fix()), limits, tools, spend, prompt)
                .run(answer -> answer.path("word").asString());
    }

    private String answerAfter(Turn... turns) throws TaskFailedException {
        provider.on(TASK, turns);
        return run(TASK);
    }

    private WorkerFailure failureAfter(Turn... turns) {
        return catchThrowableOfType(TaskFailedException.class, () -> answerAfter(turns))
                .details();
    }

    private int requests() {
        return provider.requests(TASK).size();
    }

    @Test
    void toolResultsGoBackAndEachCallIsReportedWithItsCachedTokens() throws Exception {
        connect(Map.of(), "price.input=3", "price.output=15");

        assertThat(answerAfter(
                        calls(
                                tool("view", Map.of("path", "word.txt", "end_line", 1)),
                                tool("view", Map.of("path", "none"))),
                        READ,
                        ANSWER))
                .isEqualTo("ferry");

        assertThat(provider.lastRequest(TASK).toolResults()).startsWith("1\tferry\n", "There is no regular file none.");
        assertThat(usages)
                .hasSize(3)
                .allMatch(usage -> usage.model().equals("scripted") && usage.outputTokens() > 0 && usage.dollars() > 0);
        assertThat(usages.get(0).cachedInputTokens()).isZero();
        assertThat(usages.get(2).cachedInputTokens())
                .isEqualTo(usages.get(1).inputTokens() + usages.get(1).cachedInputTokens());
    }

    @Test
    void thePromptArrivesWholeAndItsSharedPartIsMarkedForAnthropicsCache() throws Exception {
        provider.on(TASK, ANSWER);

        run(TASK + "\n\n## Findings\nOne.");
        run(TASK + "\n\n## Findings\nAnother.");

        assertThat(provider.lastRequest(TASK).prompt()).isEqualTo(TASK + "\n\n## Findings\nAnother.");
        assertThat(usages.get(1).cachedInputTokens()).isPositive();
        assertThat(usages.get(1).dollars()).isNull();
        assertThat(provider.lastRequest(TASK).body().findValues("cache_control"))
                .hasSize(format == ProviderFormat.ANTHROPIC ? 2 : 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RATE_LIMIT       | OUTAGE     | 5 | rate limit
            SERVER_ERROR     | OUTAGE     | 5 | down or overloaded
            OVERLOADED       | OUTAGE     | 5 | down or overloaded
            NO_CREDIT        | OUTAGE     | 1 | quota is used up
            BAD_KEY          | NOT_SET_UP | 1 | refused the API key
            UNKNOWN_MODEL    | NOT_SET_UP | 1 | no such model
            CONTEXT_OVERFLOW | UNUSABLE   | 1 | does not fit
            """)
    void aLastingError(ProviderFault fault, WorkerFailure.Kind kind, int requests, String reason) {
        WorkerFailure failure = failureAfter(fails(fault, Duration.ZERO));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason()).contains(reason);
        assertThat(failure.output()).startsWith("Status ");
        assertThat(requests()).isEqualTo(requests);
        assertThat(usages).isEmpty();
    }

    @Test
    void aShortOutageKeepsTheConversation() throws Exception {
        assertThat(answerAfter(READ, first(2, fails(ProviderFault.OVERLOADED, Duration.ZERO), ANSWER)))
                .isEqualTo("ferry");
        assertThat(requests()).isEqualTo(4);
        assertThat(usages).hasSize(2);
    }

    @Test
    void noTaskSendsARequestBeforeALongRetryAfterHasPassed() throws Exception {
        assertThat(failureAfter(fails(ProviderFault.RATE_LIMIT, Duration.ofMinutes(10)))
                        .kind())
                .isEqualTo(WorkerFailure.Kind.OUTAGE);
        assertThat(failureAfter(ANSWER).reason()).contains("rate limit");
        assertThat(requests()).isEqualTo(1);

        clock.advance(Duration.ofMinutes(10));
        assertThat(answerAfter(ANSWER)).isEqualTo("ferry");
    }

    @Test
    void aRejectedRequestIsPaidForOnlyAfterTheFirstMessageAndTheKeyIsMasked() {
        Turn rejects = refuses("No tools for " + ScriptedModel.KEY);

        WorkerFailure atOnce = failureAfter(rejects);
        assertThat(atOnce.kind()).isEqualTo(WorkerFailure.Kind.NOT_SET_UP);
        assertThat(atOnce.output()).contains("No tools for ***");
        assertThat(failureAfter(READ, rejects).kind()).isEqualTo(WorkerFailure.Kind.UNUSABLE);
    }

    @Test
    void aFullContextDropsTheOldestResults() throws Exception {
        Turn overflows = fails(ProviderFault.CONTEXT_OVERFLOW, null);

        assertThat(answerAfter(READ, READ, first(1, overflows, ANSWER))).isEqualTo("ferry");
        assertThat(provider.lastRequest(TASK).toolResults())
                .satisfiesExactly(
                        oldest -> assertThat(oldest).isEqualTo(Transcript.DROPPED),
                        latest -> assertThat(latest).contains("ferry"));
        assertThat(answerAfter(READ, first(1, breaksOff("", "model_context_window_exceeded"), ANSWER)))
                .isEqualTo("ferry");
        assertThat(provider.lastRequest(TASK).toolResults()).containsExactly(Transcript.DROPPED);
        assertThat(failureAfter(READ, READ, overflows).reason()).contains("does not fit");
    }

    @Test
    void nothingOfATruncatedMessageIsUsed() throws Exception {
        Turn truncated = breaksOff(
                "{\"word\": \"draft\"}", "length", tool("create", Map.of("path", "half.txt", "file_text", "ha")));

        assertThat(answerAfter(truncated, ANSWER)).isEqualTo("ferry");
        assertThat(provider.lastRequest(TASK).lastText()).contains("was cut off");
        assertThat(failureAfter(truncated).reason()).contains("cut off twice");
        assertThat(failureAfter(breaksOff("{\"word\": \"draft\"}", "content_filter"))
                        .reason())
                .contains("content filter");
        assertThat(worktree.resolve("half.txt")).doesNotExist();
        assertThat(usages).hasSize(5);
    }

    @Test
    void anAnswerWithoutJsonIsAskedForOnceMore() throws Exception {
        assertThat(answerAfter(says(""), ANSWER)).isEqualTo("ferry");
        assertThat(failureAfter(says("All done.")).output()).isEqualTo("All done.");
        assertThat(requests()).isEqualTo(4);
    }

    @Test
    void turnsTokensAndSpendAreCapped() {
        limits = new ModelConversation.Limits(Duration.ofMinutes(1), 3, 1_000_000);
        assertThat(failureAfter(READ).reason()).contains("after 3 turns");
        assertThat(provider.lastRequest(TASK).lastText()).endsWith("End now with the JSON object.");

        limits = new ModelConversation.Limits(Duration.ofMinutes(1), 10, 100);
        assertThat(failureAfter(READ).reason()).contains("max-tokens");
        assertThat(requests()).isEqualTo(4);

        limits = new ModelConversation.Limits(Duration.ofMinutes(1), 10, 1_000_000);
        affordableCalls = 6;
        assertThat(failureAfter(READ))
                .isEqualTo(new WorkerFailure(WorkerFailure.Kind.NOT_REPEATABLE, "The cap is reached.", ""));
        assertThat(requests()).isEqualTo(6);
    }

    @Test
    void oneMessageMakesAtMostTwentyCalls() throws Exception {
        answerAfter(
                calls(Collections.nCopies(21, tool("glob", Map.of())).toArray(ScriptedModel.ToolCall[]::new)), ANSWER);

        assertThat(provider.lastRequest(TASK).toolResults())
                .hasSize(21)
                .filteredOn(result -> result.startsWith("Not run"))
                .hasSize(1);
    }

    @Test
    void aSilentProviderIsAnOutageAndAnInterruptEndsTheWait() {
        var released = new CompletableFuture<Void>();
        Thread task = Thread.currentThread();
        provider.on(TASK, request -> {
            task.interrupt();
            released.join();
            return ANSWER.reply(request);
        });
        assertThatThrownBy(() -> run(TASK)).isInstanceOf(CancellationException.class);

        limits = new ModelConversation.Limits(Duration.ofSeconds(1), 10, 1_000_000);
        assertThat(failureAfter(request -> {
                            released.join();
                            return ANSWER.reply(request);
                        })
                        .kind())
                .isEqualTo(WorkerFailure.Kind.OUTAGE);
        released.complete(null);
    }

    @Test
    void buildsDoNotCountTowardsTheTimeout() throws Exception {
        limits = new ModelConversation.Limits(Duration.ZERO, 10, 1_000_000);
        verifyTool = new VerifyTool() {
            @Override
            public String run() {
                return "Passed.";
            }

            @Override
            public Duration timeSpent() {
                return Duration.ofMinutes(1);
            }
        };

        assertThat(answerAfter(calls(tool("verify", Map.of())), ANSWER)).isEqualTo("ferry");
        assertThat(provider.lastRequest(TASK).toolResults()).containsExactly("Passed.");
    }

    @Test
    void requestsGoThroughTheProxyOfTheEnvironment() throws Exception {
        // The scripted provider also accepts a request in the form that a proxy gets, and this host does not exist.
        connect(Map.of("HTTP_PROXY", provider.url().replace("/v1", "")), "base-url=http://models.invalid/v1");

        assertThat(answerAfter(ANSWER)).isEqualTo("ferry");
    }

    @Test
    void anOptionThatAnOpenAiModelAsksForIsSentFromThenOn() throws Exception {
        Turn wantsItsLimit = refuses(
                "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.");
        Turn wantsNoReasoning = refuses(
                "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions.");
        Turn openAi = either(
                request -> request.body().path("max_completion_tokens").intValue(0) == 16_000,
                either(
                        request -> request.body()
                                .path("reasoning_effort")
                                .asString("")
                                .equals("none"),
                        ANSWER,
                        wantsNoReasoning),
                wantsItsLimit);

        assertThat(answerAfter(format == ProviderFormat.OPENAI ? openAi : ANSWER))
                .isEqualTo("ferry");
        assertThat(run(TASK)).isEqualTo("ferry");
        assertThat(requests()).isEqualTo(format == ProviderFormat.OPENAI ? 4 : 2);
        assertThat(failureAfter(wantsItsLimit).reason()).contains("rejected the request");
    }

    @Test
    void anErrorOrAWebPageInASuccessfulResponseIsNoAnswer() {
        assertThat(failureAfter(ScriptedModel.sends("<html>Welcome</html>")).reason())
                .contains("not in the provider's format");
        assertThat(failureAfter(ScriptedModel.sends("{\"error\": {\"code\": 402, \"message\": \"No money\"}}"))
                        .reason())
                .contains("quota is used up");
    }
}
