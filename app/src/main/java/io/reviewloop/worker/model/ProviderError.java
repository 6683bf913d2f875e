package io.reviewloop.worker.model;

import io.reviewloop.platform.http.RetryAfter;
import io.reviewloop.worker.WorkerFailure;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request that the provider did not answer with a message.
 *
 * @param retryAfter how long the provider asks its client to wait, or null if it does not say
 * @param output the provider's own text, which is for operators only
 */
record ProviderError(Cause cause, @Nullable Duration retryAfter, String output) {
    /** A wrong header must not stop the worker until the next restart. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    /** OpenAI reports this with status 429 and Anthropic with 400 or 429, so the status does not identify it. */
    private static final Pattern NO_CREDIT =
            Pattern.compile("(?i)insufficient_quota|credit_balance|credit balance|billing_(error|hard_limit|not_active)"
                    + "|(spend|usage)_limit_(exceeded|reached)|specified (workspace )?API usage limits");

    /** The wordings of OpenAI, Anthropic, vLLM, OpenRouter, llama.cpp and LM Studio. */
    private static final Pattern TOO_LONG = Pattern.compile(
            "(?i)context[_ ](length|window|size|limit)|(prompt|input) is too long|request too large|maximum model length");

    enum Cause {
        UNREACHABLE(
                WorkerFailure.Kind.OUTAGE,
                "The model's provider cannot be reached. Check reviewloop.worker.model.base-url and the network."),
        UNAVAILABLE(WorkerFailure.Kind.OUTAGE, "The model's provider is down or overloaded."),
        RATE_LIMIT(WorkerFailure.Kind.OUTAGE, "The model's rate limit is reached."),
        NO_CREDIT(WorkerFailure.Kind.OUTAGE, "The model's quota is used up. Check the account with its provider."),
        BAD_KEY(
                WorkerFailure.Kind.NOT_SET_UP,
                "The model's provider refused the API key. Check the key, and that it may use this model."),
        NOT_FOUND(
                WorkerFailure.Kind.NOT_SET_UP,
                "The provider has no such model or address. Check reviewloop.worker.model.name and base-url."),
        WRONG_FORMAT(
                WorkerFailure.Kind.NOT_SET_UP,
                "The server's response is not in the provider's format. Check reviewloop.worker.model.provider and base-url."),
        BAD_REQUEST(
                WorkerFailure.Kind.NOT_SET_UP,
                "The model's provider rejected the request. Check that the model can call tools, and allows reviewloop.worker.model.max-output-tokens."),
        CONTEXT_OVERFLOW(
                WorkerFailure.Kind.UNUSABLE,
                "The task does not fit into the model's context. Choose a model with a larger one, or lower reviewloop.worker.model.max-output-tokens.");

        private final WorkerFailure.Kind kind;
        private final String reason;

        Cause(WorkerFailure.Kind kind, String reason) {
            this.kind = kind;
            this.reason = reason;
        }

        boolean isTransient() {
            return this == UNREACHABLE || this == UNAVAILABLE || this == RATE_LIMIT;
        }
    }

    static ProviderError of(int status, HttpHeaders headers, String body, Instant now) {
        return new ProviderError(
                causeOf(status, body), retryAfter(headers, now), "Status %d: %s".formatted(status, body));
    }

    private static Cause causeOf(int status, String body) {
        if (status == 402 || NO_CREDIT.matcher(body).find()) {
            return Cause.NO_CREDIT;
        }
        // This includes a 429 for one request that exceeds OpenAI's limit for a minute, which no wait can help.
        if (status == 413 || TOO_LONG.matcher(body).find()) {
            return Cause.CONTEXT_OVERFLOW;
        }
        return switch (status) {
            case 401, 403 -> Cause.BAD_KEY;
            case 301, 302, 303, 307, 308, 404, 405 -> Cause.NOT_FOUND;
            case 407 -> Cause.UNREACHABLE;
            case 408, 409 -> Cause.UNAVAILABLE;
            case 429 -> Cause.RATE_LIMIT;
            default -> status >= 500 ? Cause.UNAVAILABLE : Cause.BAD_REQUEST;
        };
    }

    private static @Nullable Duration retryAfter(HttpHeaders headers, Instant now) {
        return headers.firstValue("retry-after-ms")
                .flatMap(RetryAfter::parseMillis)
                .or(() -> headers.firstValue("retry-after").flatMap(value -> RetryAfter.parse(value, now)))
                .map(wait -> Collections.min(List.of(wait, MAX_RETRY_AFTER)))
                .orElse(null);
    }

    /**
     * After the model has answered once, a rejected request or an unreadable response is not a fault of the set-up. It
     * counts as a paid try, so that the same conversation is not bought ten times.
     */
    WorkerFailure toFailure(boolean modelHasAnswered) {
        return modelHasAnswered && (cause == Cause.BAD_REQUEST || cause == Cause.WRONG_FORMAT)
                ? new WorkerFailure(
                        WorkerFailure.Kind.UNUSABLE,
                        "The model's provider could not continue the conversation.",
                        output)
                : new WorkerFailure(cause.kind, cause.reason, output);
    }
}
