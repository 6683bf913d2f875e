package io.reviewloop.worker.model;

import io.reviewloop.worker.ModelSpend;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A response's token counts and the reason why the model stopped. They are read from the JSON, because LangChain4j
 * drops the counts of a refusal, and reports Anthropic's refusal and full context as the same finish reason.
 *
 * @param input the input tokens that were neither read from the cache nor written to it
 * @param reportedCost the dollars that a gateway such as OpenRouter says the call cost
 */
record ResponseMetadata(
        Ending ending,
        long input,
        long cacheRead,
        long cacheWrite,
        long output,
        @Nullable Double reportedCost) {
    private static final double CACHE_WRITE_SHARE = 1.25;
    private static final int CHARACTERS_PER_TOKEN = 4;

    enum Ending {
        COMPLETE,
        TRUNCATED,
        CONTEXT_FULL,
        REFUSED
    }

    /** Estimates the tokens if the server reports none, so that the caps still apply. */
    static ResponseMetadata read(JsonNode response, int requestLength) {
        JsonNode usage = response.path("usage");
        Ending ending = endingOf(response);
        Double cost =
                usage.path("cost").isNumber() ? Math.max(0, usage.path("cost").doubleValue()) : null;
        if (count(usage, "/prompt_tokens") > 0) {
            long read = count(usage, "/prompt_tokens_details/cached_tokens");
            long written = count(usage, "/prompt_tokens_details/cache_write_tokens");
            // OpenAI's total includes the cached tokens, and Anthropic's does not.
            long rest = Math.max(0, count(usage, "/prompt_tokens") - read - written);
            return new ResponseMetadata(ending, rest, read, written, count(usage, "/completion_tokens"), cost);
        }
        if (usage.hasNonNull("input_tokens")) {
            return new ResponseMetadata(
                    ending,
                    count(usage, "/input_tokens"),
                    count(usage, "/cache_read_input_tokens"),
                    count(usage, "/cache_creation_input_tokens"),
                    count(usage, "/output_tokens"),
                    cost);
        }
        return new ResponseMetadata(
                ending,
                requestLength / CHARACTERS_PER_TOKEN,
                0,
                0,
                response.toString().length() / CHARACTERS_PER_TOKEN,
                cost);
    }

    private static long count(JsonNode usage, String pointer) {
        return Math.max(0, usage.at(pointer).longValue(0));
    }

    private static Ending endingOf(JsonNode response) {
        if (!response.at("/choices/0/message/refusal").stringValue("").isBlank()) {
            return Ending.REFUSED;
        }
        return switch (response.path("stop_reason")
                .stringValue(response.at("/choices/0/finish_reason").stringValue(""))) {
            case "length", "max_tokens", "pause_turn" -> Ending.TRUNCATED;
            case "model_context_window_exceeded" -> Ending.CONTEXT_FULL;
            case "content_filter", "refusal" -> Ending.REFUSED;
            default -> Ending.COMPLETE;
        };
    }

    ModelSpend.Usage toUsage(ModelSettings.Model model, ModelSettings.Provider provider) {
        return new ModelSpend.Usage(
                model.name(), input + cacheWrite, cacheRead, output, dollars(model.price(), provider));
    }

    private @Nullable Double dollars(ModelSettings.Price price, ModelSettings.Provider provider) {
        Double inputPrice = price.input();
        Double outputPrice = price.output();
        if (reportedCost != null || inputPrice == null || outputPrice == null) {
            return reportedCost;
        }
        double cachedPrice = Objects.requireNonNullElse(price.cachedInput(), inputPrice * provider.cachedShare);
        return ((input + cacheWrite * CACHE_WRITE_SHARE) * inputPrice + cacheRead * cachedPrice + output * outputPrice)
                / 1e6;
    }
}
