package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A fake model on loopback, behind OpenAI's and Anthropic's APIs. Conversations are identified by text in their prompt.
 * By default it passes the smoke run and rejects any other prompt.
 */
public final class ScriptedModel implements AutoCloseable {
    public static final String KEY = "the-providers-key";
    public static final String SMOKE_RUN = "a check that your tools work";
    private static final String SCRIPT_TOOL = "exec";

    /** One request, which holds the whole conversation so far. */
    public record Request(ProviderFormat format, JsonNode body, String authorization) {
        /** Returns the user's text before the model's first message. */
        public String prompt() {
            return parts().stream()
                    .takeWhile(part -> !part.role().equals("assistant"))
                    .filter(part -> part.role().equals("user"))
                    .map(ProviderFormat.Part::text)
                    .collect(Collectors.joining());
        }

        public String lastText() {
            return parts().get(parts().size() - 1).text();
        }

        public List<String> toolResults() {
            return parts().stream()
                    .filter(part -> part.kind() == ProviderFormat.Part.Kind.TOOL_RESULT)
                    .map(ProviderFormat.Part::text)
                    .toList();
        }

        public List<String> tools() {
            return body.path("tools")
                    .valueStream()
                    .map(tool -> (tool.has("name")
                                    ? tool
                                    : tool.path(tool.path("type").asString()))
                            .path("name")
                            .asString())
                    .toList();
        }

        public List<Long> findings() {
            return Pattern.compile("(?m)^Finding (\\d+):$")
                    .matcher(prompt())
                    .results()
                    .map(found -> Long.valueOf(found.group(1)))
                    .toList();
        }

        private boolean isFromCodex() {
            return tools().contains("exec_command") || tools().contains(SCRIPT_TOOL);
        }

        List<ProviderFormat.Part> parts() {
            return body.path("messages")
                    .valueStream()
                    .flatMap(message -> format.partsOf(message).stream())
                    .toList();
        }

        private long turnsTaken() {
            return body.path("messages")
                    .valueStream()
                    .filter(message -> message.path("role").asString().equals("assistant"))
                    .count();
        }
    }

    /** Gives the provider's next response. */
    public interface Turn {
        Reply reply(Request request);
    }

    public sealed interface Reply {}

    /** {@code finishReason} is in OpenAI's words, which are translated for Anthropic. */
    record Message(String text, List<ToolCall> calls, String finishReason) implements Reply {}

    private record Failure(
            ProviderFault.Body body, @Nullable Duration retryAfter) implements Reply {}

    private record RawBody(String text) implements Reply {}

    private record Conversation(String promptText, List<Turn> turns) {}

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final FakePromptCache cache = new FakePromptCache();
    private final List<Conversation> scripts = new CopyOnWriteArrayList<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    public ScriptedModel() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        for (ProviderFormat format : ProviderFormat.values()) {
            server.createContext(format.path, exchange -> answer(format, exchange));
        }
        server.createContext(ResponsesApi.PATH, exchange -> answer(ProviderFormat.OPENAI, exchange));
        server.setExecutor(threads);
        server.start();
        on(
                SMOKE_RUN,
                reads("word.txt"),
                request -> replaces("note.txt", "BLANK", word(request)).reply(request),
                answers(request -> Map.of("word", word(request))));
    }

    private static String word(Request request) {
        return request.toolResults().get(0).replaceFirst("(?s).*(word\\p{XDigit}{8}).*", "$1");
    }

    public String url() {
        return "http://127.0.0.1:%d/v1".formatted(server.getAddress().getPort());
    }

    /** The settings, as {@code name=value}, that make the built-in worker use this model. */
    public List<String> settings(ProviderFormat format) {
        return List.of(
                "reviewloop.worker.model.provider=" + format,
                "reviewloop.worker.model.name=scripted",
                "reviewloop.worker.model.base-url=" + url(),
                "reviewloop.worker.model.api-key=" + KEY);
    }

    /**
     * The variables, as {@code NAME=value}, that point the CLI at this model and keep it away from every other host and
     * account.
     */
    public List<String> environment() {
        return List.of(
                "COPILOT_OFFLINE=true",
                "COPILOT_GITHUB_TOKEN=",
                "COPILOT_PROVIDER_BASE_URL=" + url(),
                "COPILOT_PROVIDER_TYPE=openai",
                "COPILOT_PROVIDER_WIRE_API=completions",
                "COPILOT_PROVIDER_API_KEY=" + KEY,
                "COPILOT_MODEL=scripted",
                "NO_PROXY=127.0.0.1");
    }

    /**
     * Scripts the conversations whose prompt contains this text. The most recently added match applies, and its last
     * turn repeats.
     */
    public void on(String promptText, Turn... turns) {
        scripts.add(0, new Conversation(promptText, List.of(turns)));
    }

    public static Turn says(String text) {
        return request -> new Message(text, List.of(), "stop");
    }

    /** The provider truncates the message here, with the finish reason {@code length} or {@code content_filter}. */
    public static Turn breaksOff(String text, String finishReason, ToolCall... calls) {
        return request -> new Message(text, List.of(calls), finishReason);
    }

    /** Responds with status 400, which some providers use for an empty credit balance. */
    public static Turn refuses(String message) {
        return request -> new Failure(ProviderFault.Body.invalidRequest(message), null);
    }

    /** {@code retryAfter} is sent as a header, in whole seconds. */
    public static Turn fails(ProviderFault fault, @Nullable Duration retryAfter) {
        return request -> new Failure(fault.bodyIn(request.format()), retryAfter);
    }

    /** Responds with status 200 and exactly this body. */
    public static Turn sends(String body) {
        return request -> new RawBody(body);
    }

    /** Gives one turn to the requests that match, and the other to the rest. */
    public static Turn either(Predicate<Request> condition, Turn ifTrue, Turn otherwise) {
        return request -> (condition.test(request) ? ifTrue : otherwise).reply(request);
    }

    /** Gives one turn this many times, and the other from then on. */
    public static Turn first(int times, Turn turn, Turn afterwards) {
        var seen = new AtomicInteger();
        return either(request -> seen.incrementAndGet() <= times, turn, afterwards);
    }

    public static Turn answers(Function<Request, Object> json) {
        return request ->
                says(HttpExchanges.JSON.writeValueAsString(json.apply(request))).reply(request);
    }

    public static Turn calls(ToolCall... calls) {
        return request -> new Message("", List.of(calls), "tool_calls");
    }

    /** Reads a file with the tool that the client offers: Claude Code's, Codex's, or else {@code view}. */
    public static Turn reads(String path) {
        return request -> calls(
                        request.tools().contains("Read")
                                ? tool("Read", Map.of("file_path", path))
                                : request.isFromCodex()
                                        ? asOffered(request, shell("cat " + path))
                                        : tool("view", Map.of("path", path)))
                .reply(request);
    }

    /** Edits a file with the tool that the client offers. For Codex, both texts must be plain to sed. */
    public static Turn replaces(String path, String passage, String replacement) {
        return request -> {
            if (request.tools().contains("Read")) {
                // Claude Code edits only a file that it has read.
                return calls(
                                tool("Read", Map.of("file_path", path)),
                                tool(
                                        "Edit",
                                        Map.of("file_path", path, "old_string", passage, "new_string", replacement)))
                        .reply(request);
            }
            return calls(
                            request.isFromCodex()
                                    ? asOffered(
                                            request,
                                            shell("sed -i 's|%s|%s|' %s".formatted(passage, replacement, path)))
                                    : tool("edit", Map.of("path", path, "old_str", passage, "new_str", replacement)))
                    .reply(request);
        };
    }

    /** Calls the verify tool that Claude Code and Codex get over MCP. */
    public static Turn verifies() {
        return request -> calls(asOffered(request, tool("mcp__reviewloop__verify", Map.of())))
                .reply(request);
    }

    /** Wraps the call in a script if the client offers only that. The first line lets the script run to its end. */
    private static ToolCall asOffered(Request request, ToolCall call) {
        return request.tools().contains(SCRIPT_TOOL)
                ? javaScript("// @exec: {\"yield_time_ms\": 120000}\ntext(await tools.%s(%s))"
                        .formatted(call.call().get("name"), call.call().get("arguments")))
                : call;
    }

    /** A call to the tool of Codex's default model, which runs JavaScript that calls the other tools. */
    public static ToolCall javaScript(String code) {
        return new ToolCall("custom", Map.of("name", SCRIPT_TOOL, "input", code));
    }

    /** A call to Codex's shell tool. */
    public static ToolCall shell(String command) {
        return tool("exec_command", Map.of("cmd", command, "login", false));
    }

    /** A call in OpenAI's form. */
    public record ToolCall(String type, Map<String, String> call) {}

    public static ToolCall tool(String name, Map<String, ?> arguments) {
        return new ToolCall(
                "function", Map.of("name", name, "arguments", HttpExchanges.JSON.writeValueAsString(arguments)));
    }

    /** A call to apply_patch, which takes plain text. */
    public static ToolCall applyPatch(String patch) {
        return new ToolCall("custom", Map.of("name", "apply_patch", "input", patch));
    }

    /** The requests whose prompt contains this text, oldest first. */
    public List<Request> requests(String promptText) {
        return requests.stream()
                .filter(request -> request.prompt().contains(promptText))
                .toList();
    }

    public Request lastRequest(String promptText) {
        return requests(promptText).stream().reduce((earlier, later) -> later).orElseThrow();
    }

    private void answer(ProviderFormat format, HttpExchange exchange) throws IOException {
        boolean isResponsesApi = exchange.getRequestURI().getPath().equals(ResponsesApi.PATH);
        JsonNode body = HttpExchanges.JSON.readTree(exchange.getRequestBody());
        var request = new Request(
                format,
                isResponsesApi ? ResponsesApi.asChatCompletion(body) : body,
                HttpExchanges.header(exchange, "Authorization"));
        requests.add(request);
        Turn turn = format.keyOf(exchange).equals(KEY)
                ? format.findInvalidPart(exchange, request)
                        .map(ScriptedModel::refuses)
                        .orElseGet(() -> nextTurn(request))
                : fails(ProviderFault.BAD_KEY, null);
        Reply reply = turn.reply(request);
        if (reply instanceof Message message) {
            ProviderFormat.Usage usage = cache.count(request, message);
            Object whole = format.render(message, body.path("model").asString(""), usage);
            if (isResponsesApi) {
                EventStream.send(exchange, ResponsesApi.eventsOf(message, usage));
            } else if (format == ProviderFormat.ANTHROPIC && body.path("stream").asBoolean(false)) {
                EventStream.send(exchange, EventStream.ofAnthropicMessage(HttpExchanges.JSON.valueToTree(whole)));
            } else {
                HttpExchanges.sendJson(exchange, 200, whole);
            }
        } else if (reply instanceof RawBody raw) {
            HttpExchanges.send(exchange, 200, "application/json", raw.text().getBytes(StandardCharsets.UTF_8));
        } else if (reply instanceof Failure failure) {
            if (failure.retryAfter() != null) {
                exchange.getResponseHeaders()
                        .set("Retry-After", String.valueOf(failure.retryAfter().toSeconds()));
            }
            HttpExchanges.sendJson(exchange, failure.body().status(), format.render(failure.body()));
        }
    }

    private Turn nextTurn(Request request) {
        return scripts.stream()
                .filter(script -> request.prompt().contains(script.promptText()))
                .findFirst()
                .map(script -> script.turns()
                        .get((int) Math.min(request.turnsTaken(), script.turns().size() - 1)))
                // 400 is the only status that Copilot CLI does not retry.
                .orElse(refuses("No script fits this prompt."));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
