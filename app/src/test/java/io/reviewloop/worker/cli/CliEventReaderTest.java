package io.reviewloop.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.worker.ModelSpend.Usage;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerSettings.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests how the CLIs' events become failures and usage. Events are written with single quotes. */
class CliEventReaderTest {
    private static final String CLAUDE_READS = """
            {'type': 'assistant', 'message': {'id': 'm1', 'model': 'opus', 'content': [{'id': 'c1', 'name': 'Read'}],
             'usage': {'input_tokens': 10, 'cache_creation_input_tokens': 5, 'cache_read_input_tokens': 50, 'output_tokens': 1}}}""";
    private static final String CLAUDE_HAS_READ = "{'type': 'user', 'message': {'content': [{'tool_use_id': 'c1'}]}}";
    private static final String CODEX_RUNS = "{'type': 'item.started', 'item': {'type': 'command_execution'}}";
    private static final String CODEX_SAYS =
            "{'type': 'item.completed', 'item': {'type': 'agent_message', 'text': 'Hi'}}";

    @TempDir
    Path folder;

    private final GuardHook hook = new GuardHook(
            ToolCallGuard.standalone(GuardPolicyParser.BUILT_IN, Clock.systemUTC()),
            new ToolCaller("test", "/worktree", null, null),
            new ToolCallEnvironment(Path.of("/worktree"), Path.of("/home/ann"), any -> Optional.empty()));

    private CliEventReader read(Kind cli, String... events) {
        CliEventReader reader = CliEventReader.create(CliDescription.of(cli), 2, hook);
        Stream.of(events).forEach(event -> reader.accept(json(event)));
        return reader;
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"').replace('\n', ' ');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            authentication_failed | null | Not logged in · Please run /login | NOT_SET_UP | not signed in. Set ANTHROPIC_API_KEY
            authentication_failed | 401  | Invalid API key                   | NOT_SET_UP | refused Claude Code's credential
            billing_error         | 400  | Credit balance is too low         | OUTAGE     | no credit left
            rate_limit            | 429  | API Error: 429                    | OUTAGE     | rate limit or usage limit
            unknown               | 404  | API Error: 404                    | NOT_SET_UP | reviewloop.worker.claude-code.model
            unknown               | 529  | API Error: 529                    | OUTAGE     | down, overloaded
            invalid_request       | 400  | Prompt is too long                | UNUSABLE   | Claude Code reported an error
            """)
    void claudeCodesErrorsInTheMiddleOfARun(
            String type, String status, String message, WorkerFailure.Kind kind, String reason) {
        WorkerFailure failure = read(
                        Kind.CLAUDE_CODE,
                        CLAUDE_READS,
                        "{'type': 'assistant', 'error': '%s'}".formatted(type),
                        "{'type': 'result', 'subtype': 'success', 'is_error': true, 'api_error_status': %s, 'result': '%s'}"
                                .formatted(status, message))
                .failure()
                .orElseThrow();

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason()).contains(reason).doesNotContain(message);
        assertThat(failure.output()).isEqualTo(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | unexpected status 401 Unauthorized: no                   | NOT_SET_UP | refused Codex's credential. Set OPENAI_API_KEY
            true  | exceeded retry limit, last status: 429 Too Many Requests | OUTAGE     | rate limit, usage limit or quota
            true  | unexpected status 404 Not Found: no                      | NOT_SET_UP | reviewloop.worker.codex.model
            true  | We’re currently experiencing high demand                 | OUTAGE     | down, overloaded
            true  | stream disconnected before completion                    | OUTAGE     | down, overloaded
            true  | The request is invalid                                   | UNUSABLE   | Codex reported an error
            false | The request is invalid                                   | OUTAGE     | Codex reported an error
            """)
    void codexsErrors(boolean begun, String message, WorkerFailure.Kind kind, String reason) {
        WorkerFailure failure = read(
                        Kind.CODEX,
                        begun ? CODEX_SAYS : "",
                        "{'type': 'turn.failed', 'error': {'message': '%s'}}".formatted(message))
                .failure()
                .orElseThrow();

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason()).contains(reason).doesNotContain(message);
    }

    @Test
    void anErrorThatIsBeingRetriedCountsOnlyUntilTheModelResponds() {
        String retry = "{'type': 'system', 'subtype': 'api_retry', 'error': 'overloaded', 'error_status': 529}";

        assertThat(read(Kind.CLAUDE_CODE, retry).errorBeingRetried().map(WorkerFailure::kind))
                .contains(WorkerFailure.Kind.OUTAGE);
        assertThat(read(Kind.CLAUDE_CODE, retry, CLAUDE_READS).errorBeingRetried())
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE_CODE", "CODEX"})
    void aCallThatRanNeedsADecisionThatAllowedIt(Kind cli) {
        String[] call = cli == Kind.CODEX ? new String[] {CODEX_RUNS} : new String[] {CLAUDE_READS, CLAUDE_HAS_READ};
        String request = json(
                cli == Kind.CODEX
                        ? "{'tool_name': 'Bash', 'tool_input': {'command': 'cat %s'}}"
                        : "{'tool_name': 'Read', 'tool_input': {'file_path': '%s'}}");

        assertThat(hook.respondTo(request.formatted("a.txt"))).isEqualTo("{}");
        assertThat(read(cli, call).failure()).isEmpty();

        assertThat(hook.respondTo(request.formatted(".netrc"))).contains("hookSpecificOutput", "deny");
        assertThat(read(cli, call).failure().orElseThrow().reason()).contains("did not pass the guard");
    }

    @Test
    void aRunNeedsItsResultAndEndsAtTheTurnLimit() {
        String call = "{'type': 'item.started', 'item': {'type': 'mcp_tool_call'}}";

        assertThatThrownBy(read(Kind.CODEX, CODEX_SAYS)::answer).hasMessageContaining("without a successful result");
        assertThatThrownBy(read(Kind.CODEX, CODEX_SAYS, call, "{'type': 'turn.completed'}")::answer)
                .hasMessageContaining("no answer");
        assertThat(read(Kind.CODEX, call, call, call).failure().orElseThrow().reason())
                .contains("2 turns (reviewloop.worker.codex.max-turns)");
    }

    @Test
    void claudeCodesCostCountsOnlyIfItKnowsThePriceAndAKilledRunKeepsItsTokens() throws IOException {
        String result = """
                {'type': 'result', 'modelUsage': {
                  'opus': {'inputTokens': 10, 'cacheCreationInputTokens': 5, 'cacheReadInputTokens': 50, 'outputTokens': 20, 'costUSD': 0.25},
                  'local': {'inputTokens': 1, 'outputTokens': 2, 'costUSD': 0.5, 'costBasis': 'unknown'}}}""";
        var home = new CliHome(folder);

        assertThat(read(Kind.CLAUDE_CODE, CLAUDE_READS, result).usage(home))
                .containsExactly(new Usage("opus", 15, 50, 20, 0.25), new Usage("local", 1, 0, 2, null));
        assertThat(read(Kind.CLAUDE_CODE, CLAUDE_READS, CLAUDE_READS).usage(home))
                .containsExactly(new Usage("opus", 15, 50, 1, null));
    }

    @Test
    void cachedTokensAreNotCountedTwiceAndCopilotsCreditsAreCents() throws IOException {
        var home = new CliHome(folder);
        home.write("usage.json", json("""
                {'modelMetrics': {'gpt': {'totalNanoAiu': 25000000000, 'usage': {'inputTokens': 60, 'cacheReadTokens': 50, 'outputTokens': 20}}}}"""));
        home.write("sessions/2026/01/02/rollout.jsonl", json("""
                {'type': 'token_usage_record', 'payload': {'model': 'gpt',
                 'thread_token_usage': {'input_tokens': 60, 'cached_input_tokens': 50, 'output_tokens': 20}}}"""));

        assertThat(read(Kind.COPILOT_CLI).usage(home)).containsExactly(new Usage("gpt", 10, 50, 20, 0.25));
        assertThat(read(Kind.CODEX).usage(home)).containsExactly(new Usage("gpt", 10, 50, 20, null));
    }
}
