package io.reviewloop.sandbox;

/** An error of a model's provider, with the status and the body that OpenAI and Anthropic send for it. */
public enum ProviderFault {
    RATE_LIMIT(
            new Body(
                    429,
                    "requests",
                    "rate_limit_exceeded",
                    "Rate limit reached for requests per min. Visit https://platform.openai.com/account/billing to add a payment method."),
            new Body(429, "rate_limit_error", "", "Number of request tokens has exceeded your per-minute rate limit.")),
    SERVER_ERROR(
            new Body(500, "server_error", "", "The server had an error while processing your request."),
            new Body(500, "api_error", "", "Internal server error")),
    OVERLOADED(
            new Body(503, "service_unavailable_error", "server_is_overloaded", "The server is overloaded."),
            new Body(529, "overloaded_error", "", "Overloaded")),
    NO_CREDIT(
            new Body(
                    429,
                    "insufficient_quota",
                    "credit_balance_exhausted",
                    "You exceeded your current quota, please check your plan and billing details."),
            new Body(400, "invalid_request_error", "", "Your credit balance is too low to access the Anthropic API.")),
    BAD_KEY(
            new Body(401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided."),
            new Body(401, "authentication_error", "", "invalid x-api-key")),
    UNKNOWN_MODEL(
            new Body(
                    404,
                    "invalid_request_error",
                    "model_not_found",
                    "The model does not exist or you do not have access to it."),
            new Body(404, "not_found_error", "", "model: unknown")),
    CONTEXT_OVERFLOW(
            new Body(
                    400,
                    "invalid_request_error",
                    "context_length_exceeded",
                    "This model's maximum context length is 128000 tokens."),
            new Body(400, "invalid_request_error", "", "prompt is too long: 210000 tokens > 200000 maximum"));

    /** Anthropic's errors have no {@code code}. */
    record Body(int status, String type, String code, String message) {
        static Body invalidRequest(String message) {
            return new Body(400, "invalid_request_error", "", message);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final Body openAi;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Body anthropic;

    ProviderFault(Body openAi, Body anthropic) {
        this.openAi = openAi;
        this.anthropic = anthropic;
    }

    Body bodyIn(ProviderFormat format) {
        return format == ProviderFormat.OPENAI ? openAi : anthropic;
    }
}
