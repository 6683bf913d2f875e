package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A fake model behind OpenAI's chat API on loopback, for the real Copilot CLI to talk to. Conversations are identified
 * by text in their prompt. By default it passes the smoke run and rejects any other prompt.
 */
public final class ScriptedModel implements AutoCloseable {
    public static final String KEY = "the-providers-key";
    public static final String SMOKE_RUN = "a check that your tools work";

    /** One request of the CLI, which holds the whole conversation so far. */
    public record Request(JsonNode body, String authorization) {
        public String prompt() {
            return messagesFrom("user").get(0);
        }

        public List<String> toolResults() {
            return messagesFrom("tool");
        }

        public List<String> tools() {
            return body.path("tools")
                    .valueStream()
                    .map(tool ->
                            tool.path(tool.path("type").asString()).path("name").asString())
                    .toList();
        }

        public List<Long> findings() {
            return Pattern.compile("(?m)^Finding (\\d+):$")
                    .matcher(prompt())
                    .results()
                    .map(found -> Long.valueOf(found.group(1)))
                    .toList();
        }

        private List<String> messagesFrom(String role) {
            return body.path("messages")
                    .valueStream()
                    .filter(message -> message.path("role").asString().equals(role))
                    .map(message -> message.path("content").asString(""))
                    .toList();
        }
    }

    /** Gives the model's next message. */
    public interface Turn {
        Map<String, Object> reply(Request request);
    }

    private record TruncatedTurn(Turn turn, String finishReason) implements Turn {
        @Override
        public Map<String, Object> reply(Request request) {
            return turn.reply(request);
        }
    }

    private record ErrorTurn(String message) implements Turn {
        @Override
        public Map<String, Object> reply(Request request) {
            return Map.of("error", Map.of("message", message));
        }
    }

    private record Conversation(String promptText, List<Turn> turns) {}

    private final HttpServer server;
    private final List<Conversation> scripts = new CopyOnWriteArrayList<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    public ScriptedModel() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/v1/chat/completions", this::answer);
        server.start();
        on(
                SMOKE_RUN,
                calls(tool("view", Map.of("path", "word.txt"))),
                request -> calls(tool("edit", Map.of("path", "note.txt", "old_str", "BLANK", "new_str", word(request))))
                        .reply(request),
                answers(request -> Map.of("word", word(request))));
    }

    private static String word(Request request) {
        return request.toolResults().get(0).replaceFirst("(?s).*(word\\p{XDigit}{8}).*", "$1");
    }

    /**
     * The variables, as {@code NAME=value}, that point the CLI at this model and keep it away from every other host and
     * account.
     */
    public List<String> environment() {
        return List.of(
                "COPILOT_OFFLINE=true",
                "COPILOT_GITHUB_TOKEN=",
                "COPILOT_PROVIDER_BASE_URL=http://127.0.0.1:%d/v1"
                        .formatted(server.getAddress().getPort()),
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
        return request -> Map.of("role", "assistant", "content", text);
    }

    /** The provider truncates the message here, with the finish reason {@code length} or {@code content_filter}. */
    public static Turn breaksOff(String text, String finishReason) {
        return new TruncatedTurn(says(text), finishReason);
    }

    /** Responds with status 400, which some providers use for an empty credit balance. */
    public static Turn refuses(String message) {
        return new ErrorTurn(message);
    }

    public static Turn answers(Function<Request, Object> json) {
        return request ->
                says(HttpExchanges.JSON.writeValueAsString(json.apply(request))).reply(request);
    }

    public static Turn calls(ToolCall... calls) {
        return request -> Map.of(
                "role",
                "assistant",
                "tool_calls",
                Stream.of(calls).map(ToolCall::toJson).toList());
    }

    public record ToolCall(String type, Map<String, String> call) {
        private Map<String, Object> toJson() {
            return Map.of("id", UUID.randomUUID().toString(), "type", type, type, call);
        }
    }

    public static ToolCall tool(String name, Map<String, String> arguments) {
        return new ToolCall(
                "function", Map.of("name", name, "arguments", HttpExchanges.JSON.writeValueAsString(arguments)));
    }

    /** A call to apply_patch, the only tool that takes plain text. */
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

    private void answer(HttpExchange exchange) throws IOException {
        var request = new Request(
                HttpExchanges.JSON.readTree(exchange.getRequestBody()),
                String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
        requests.add(request);
        if (!request.authorization().equals("Bearer " + KEY)) {
            HttpExchanges.sendJson(exchange, 401, Map.of("error", Map.of("message", "Incorrect API key provided.")));
            return;
        }
        List<Turn> turns = scripts.stream()
                .filter(script -> request.prompt().contains(script.promptText()))
                .map(Conversation::turns)
                .findFirst()
                .orElse(List.of());
        if (turns.isEmpty()) {
            // 400 is the only status that the CLI does not retry.
            HttpExchanges.sendJson(exchange, 400, Map.of("error", Map.of("message", "No script fits this prompt.")));
            return;
        }
        Turn turn = turns.get(Math.min(request.messagesFrom("assistant").size(), turns.size() - 1));
        Map<String, Object> message = turn.reply(request);
        if (turn instanceof ErrorTurn) {
            HttpExchanges.sendJson(exchange, 400, message);
            return;
        }
        String finish = turn instanceof TruncatedTurn truncatedTurn
                ? truncatedTurn.finishReason()
                : message.containsKey("tool_calls") ? "tool_calls" : "stop";
        HttpExchanges.sendJson(
                exchange,
                200,
                Map.of("choices", List.of(Map.of("index", 0, "message", message, "finish_reason", finish))));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
