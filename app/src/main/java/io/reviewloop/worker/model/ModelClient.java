package io.reviewloop.worker.model;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.openai.OpenAiChatModel;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.model.ModelSettings.Provider;
import io.reviewloop.worker.model.ProviderError.Cause;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Asks the provider for the model's next message. All tasks share one client. */
final class ModelClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    sealed interface Reply {}

    /** {@code message} is null if the response holds none that can be read. */
    record Answered(@Nullable AiMessage message, ResponseMetadata.Ending ending, ModelSpend.Usage usage)
            implements Reply {}

    record Failed(ProviderError error) implements Reply {}

    record TimedOut() implements Reply {}

    private record Pause(ProviderError error, Instant until) {}

    private final ModelSettings settings;
    private final String key;
    private final HttpClientFactory factory;
    private final HttpClient http;
    private final Clock clock;
    private final Map<String, Pause> pausesByModel = new ConcurrentHashMap<>();

    /** OpenAI's reasoning models reject {@code max_tokens}, and servers such as Ollama ignore its successor. */
    private volatile boolean usesMaxCompletionTokens;

    ModelClient(ModelSettings settings, Map<String, String> environment, Clock clock) {
        this.settings = settings;
        this.key = settings.keyFrom(environment);
        this.factory = new HttpClientFactory(environment);
        this.http = factory.builder(CONNECT_TIMEOUT).build();
        this.clock = clock;
        this.usesMaxCompletionTokens = settings.url().equals(Provider.OPENAI.defaultUrl);
    }

    /** Sends nothing while a {@code Retry-After} runs, whichever task received it, and reports the time that is left. */
    Reply send(ModelSettings.Model model, Transcript transcript, List<ModelTool> tools, Duration timeout) {
        Pause pause = pausesByModel.get(model.name());
        Instant now = clock.instant();
        if (pause != null && pause.until().isAfter(now)) {
            return new Failed(new ProviderError(
                    pause.error().cause(),
                    Duration.between(now, pause.until()),
                    pause.error().output()));
        }
        boolean sentMaxTokens = !usesMaxCompletionTokens;
        Reply reply = sendOnce(model, transcript, tools, timeout);
        if (reply instanceof Failed failed) {
            ProviderError error = failed.error();
            if (sentMaxTokens
                    && error.cause() == Cause.BAD_REQUEST
                    && error.output().contains("'max_completion_tokens' instead")) {
                usesMaxCompletionTokens = true;
                return send(model, transcript, tools, timeout);
            }
            if (error.retryAfter() != null && error.cause().isTransient()) {
                pausesByModel.put(model.name(), new Pause(error, clock.instant().plus(error.retryAfter())));
            }
        }
        return reply;
    }

    private Reply sendOnce(ModelSettings.Model model, Transcript transcript, List<ModelTool> tools, Duration timeout) {
        var exchange = new ProviderExchange(factory, http, timeout);
        ChatRequest request = ChatRequest.builder()
                .messages(
                        settings.effectiveProvider() == Provider.ANTHROPIC
                                ? transcript.withCacheMarks()
                                : transcript.messages())
                .toolSpecifications(
                        tools.stream().map(ModelClient::specificationOf).toList())
                .build();
        AiMessage message = null;
        try {
            message = chatModel(model.name(), exchange).chat(request).aiMessage();
        } catch (RuntimeException e) {
            // Once a request was sent, the exchange knows more about the failure than the exception does.
            if (exchange.outcome().isEmpty()) {
                throw e;
            }
        }
        ProviderExchange.Outcome outcome = exchange.outcome().orElseThrow();
        if (outcome instanceof ProviderExchange.Response response) {
            return read(response, message, model);
        }
        if (outcome instanceof ProviderExchange.Unreachable unreachable) {
            return new Failed(new ProviderError(Cause.UNREACHABLE, null, unreachable.cause()));
        }
        if (outcome instanceof ProviderExchange.Interrupted) {
            throw new CancellationException("Interrupted while waiting for the model");
        }
        return new TimedOut();
    }

    private Reply read(ProviderExchange.Response response, @Nullable AiMessage message, ModelSettings.Model model) {
        JsonNode body = parse(response.body());
        // OpenRouter reports an error that occurs after the model has started in the body of a 200.
        JsonNode error = body.hasNonNull("error") ? body.path("error") : body.at("/choices/0/error");
        if (response.status() != 200 || error.isObject()) {
            int status = response.status() == 200 ? error.path("code").intValue(502) : response.status();
            String text = response.status() == 200 ? error.toString() : response.body();
            return new Failed(ProviderError.of(status, response.headers(), forOperators(text), clock.instant()));
        }
        if (!body.has(settings.effectiveProvider() == Provider.ANTHROPIC ? "content" : "choices")) {
            return new Failed(new ProviderError(Cause.WRONG_FORMAT, null, forOperators(response.body())));
        }
        ResponseMetadata metadata = ResponseMetadata.read(body, response.requestLength());
        return new Answered(message, metadata.ending(), metadata.toUsage(model, settings.effectiveProvider()));
    }

    private static JsonNode parse(String body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException notJson) {
            return JsonMapper.shared().missingNode();
        }
    }

    /** Some servers quote the key that they refuse. */
    private String forOperators(String text) {
        return TextFormat.truncate(new CleanEnvironment(Map.of(), List.of(key)).redact(text), 1500);
    }

    /** A reasoning model expects its thinking back with the results of its tool calls. */
    private ChatModel chatModel(String name, ProviderExchange exchange) {
        int limit = settings.maxOutputTokens();
        return switch (settings.effectiveProvider()) {
            case OPENAI ->
                OpenAiChatModel.builder()
                        .httpClientBuilder(exchange)
                        .baseUrl(settings.url())
                        .apiKey(key.isEmpty() ? null : key)
                        .modelName(name)
                        .maxTokens(usesMaxCompletionTokens ? null : limit)
                        .maxCompletionTokens(usesMaxCompletionTokens ? limit : null)
                        .returnThinking(true)
                        .sendThinking(true)
                        .maxRetries(0)
                        .build();
            case ANTHROPIC ->
                AnthropicChatModel.builder()
                        .httpClientBuilder(exchange)
                        .baseUrl(settings.url())
                        // LangChain4j insists on a key, even for a server that needs none.
                        .apiKey(key.isEmpty() ? "none" : key)
                        .modelName(name)
                        .maxTokens(limit)
                        .returnThinking(true)
                        .sendThinking(true)
                        .maxRetries(0)
                        .build();
        };
    }

    private static ToolSpecification specificationOf(ModelTool tool) {
        JsonObjectSchema.Builder schema = JsonObjectSchema.builder();
        for (ModelTool.Parameter parameter : tool.parameters) {
            if (parameter.isNumber()) {
                schema.addIntegerProperty(parameter.name(), parameter.description());
            } else {
                schema.addStringProperty(parameter.name(), parameter.description());
            }
        }
        schema.required(tool.parameters.stream()
                .filter(ModelTool.Parameter::isRequired)
                .map(ModelTool.Parameter::name)
                .toList());
        return ToolSpecification.builder()
                .name(tool.toolName())
                .description(tool.description)
                .parameters(schema.build())
                .build();
    }
}
