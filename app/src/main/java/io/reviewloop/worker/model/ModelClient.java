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
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.model.ProviderError.Cause;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the provider for the model's next message. All tasks share one client. */
final class ModelClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    sealed interface Reply {}

    /** {@code message} is null if the response holds none that can be read. */
    record Answered(@Nullable AiMessage message, ResponseMetadata.Ending ending, ModelSpend.Usage usage)
            implements Reply {}

    record Failed(ProviderError error) implements Reply {}

    record TimedOut() implements Reply {}

    /**
     * An option of OpenAI's format that some models need and others reject, and the error with which a model asks for
     * it.
     */
    private enum Option {
        /** OpenAI's reasoning models reject {@code max_tokens}, and servers such as Ollama ignore its successor. */
        MAX_COMPLETION_TOKENS("'max_completion_tokens' instead"),
        /** Some of OpenAI's models reason by default, but call tools in chat completions only without reasoning. */
        NO_REASONING("tools with reasoning_effort are not supported");

        private final String errorText;

        Option(String errorText) {
            this.errorText = errorText;
        }
    }

    private record LearnedOption(String model, Option option) {}

    private record Pause(ProviderError error, Instant until) {}

    private final ModelSettings settings;
    private final String key;
    private final HttpClientFactory factory;
    private final HttpClient http;
    private final Clock clock;
    private final Map<String, Pause> pausesByModel = new ConcurrentHashMap<>();

    private final Set<LearnedOption> learnedOptions = ConcurrentHashMap.newKeySet();

    ModelClient(ModelSettings settings, Map<String, String> environment, Clock clock) {
        this.settings = settings;
        this.key = settings.keyFrom(environment);
        this.factory = new HttpClientFactory(environment);
        this.http = factory.builder(CONNECT_TIMEOUT).build();
        this.clock = clock;
    }

    /**
     * Sends nothing while a {@code Retry-After} runs, whichever task received it, and reports the time that is left.
     */
    Reply send(ModelSettings.Model model, Transcript transcript, List<ModelTool> tools, Duration timeout) {
        Pause pause = pausesByModel.get(model.name());
        Instant now = clock.instant();
        if (pause != null && pause.until().isAfter(now)) {
            return new Failed(new ProviderError(
                    pause.error().cause(),
                    Duration.between(now, pause.until()),
                    pause.error().output()));
        }
        List<Option> options = Stream.of(Option.values())
                .filter(option -> learnedOptions.contains(new LearnedOption(model.name(), option)))
                .toList();
        Reply reply = sendOnce(model, options, transcript, tools, timeout);
        if (reply instanceof Failed failed) {
            ProviderError error = failed.error();
            for (Option option : Option.values()) {
                if (!options.contains(option) && error.output().contains(option.errorText)) {
                    learnedOptions.add(new LearnedOption(model.name(), option));
                    return send(model, transcript, tools, timeout);
                }
            }
            if (error.retryAfter() != null && error.cause().isTransient()) {
                pausesByModel.put(model.name(), new Pause(error, clock.instant().plus(error.retryAfter())));
            }
        }
        return reply;
    }

    private Reply sendOnce(
            ModelSettings.Model model,
            List<Option> options,
            Transcript transcript,
            List<ModelTool> tools,
            Duration timeout) {
        var exchange = new ProviderExchange(factory, http, timeout);
        ChatRequest request = ChatRequest.builder()
                .messages(
                        settings.effectiveProvider() == ModelSettings.Provider.ANTHROPIC
                                ? transcript.withCacheMarks()
                                : transcript.messages())
                .toolSpecifications(
                        tools.stream().map(ModelClient::specificationOf).toList())
                .build();
        AiMessage message = null;
        try {
            message = chatModel(model.name(), options, exchange).chat(request).aiMessage();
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
        JsonNode body = WorkerAnswerParser.parseOrMissing(response.body());
        // OpenRouter reports an error that occurs after the model has started in the body of a 200.
        JsonNode error = body.hasNonNull("error") ? body.path("error") : body.at("/choices/0/error");
        if (response.status() != 200 || error.isObject()) {
            int status = response.status() == 200 ? error.path("code").intValue(502) : response.status();
            String text = response.status() == 200 ? error.toString() : response.body();
            return new Failed(ProviderError.of(status, response.headers(), forOperators(text), clock.instant()));
        }
        if (!body.has(settings.effectiveProvider() == ModelSettings.Provider.ANTHROPIC ? "content" : "choices")) {
            return new Failed(new ProviderError(Cause.WRONG_FORMAT, null, forOperators(response.body())));
        }
        ResponseMetadata metadata = ResponseMetadata.read(body, response.requestLength());
        return new Answered(message, metadata.ending(), metadata.toUsage(model, settings.effectiveProvider()));
    }

    /** Some servers quote the key that they refuse. */
    private String forOperators(String text) {
        return TextFormat.truncate(new CleanEnvironment(Map.of(), List.of(key)).redact(text), 1500);
    }

    /** A reasoning model expects its thinking back with the results of its tool calls. */
    private ChatModel chatModel(String name, List<Option> options, ProviderExchange exchange) {
        boolean usesMaxCompletionTokens = options.contains(Option.MAX_COMPLETION_TOKENS)
                || settings.url().equals(ModelSettings.Provider.OPENAI.defaultUrl);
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
                        .reasoningEffort(options.contains(Option.NO_REASONING) ? "none" : null)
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
