package io.reviewloop.worker;

import io.reviewloop.worker.Worker.TaskFailedException;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the optional member {@code usage} of a program's or an external agent's answer. */
public final class ReportedUsageParser {
    private static final long MAX_TOKENS = 1_000_000_000;
    private static final long MAX_DOLLARS = 10_000;

    private ReportedUsageParser() {}

    /** Returns empty if the answer reports no tokens and no cost. Other members are ignored, as in any answer. */
    public static Optional<ModelSpend.Usage> parse(JsonNode answer) throws TaskFailedException {
        JsonNode usage = answer.path("usage");
        if (Stream.of("inputTokens", "cachedInputTokens", "outputTokens", "dollars")
                .noneMatch(usage::hasNonNull)) {
            return Optional.empty();
        }
        return Optional.of(new ModelSpend.Usage(
                usage.path("model").stringValue(""),
                tokens(usage, "inputTokens"),
                tokens(usage, "cachedInputTokens"),
                tokens(usage, "outputTokens"),
                usage.hasNonNull("dollars") ? amount(usage, "dollars", MAX_DOLLARS) : null));
    }

    private static long tokens(JsonNode usage, String name) throws TaskFailedException {
        return usage.hasNonNull(name) ? Math.round(amount(usage, name, MAX_TOKENS)) : 0;
    }

    /** Accepts a quoted number, which shell scripts often produce. */
    private static double amount(JsonNode usage, String name, long max) throws TaskFailedException {
        JsonNode value = usage.path(name);
        double amount = value.isNumber() || value.isString() ? value.asDouble(Double.NaN) : Double.NaN;
        if (amount >= 0 && amount <= max) {
            return amount;
        }
        throw new TaskFailedException(
                "In the worker's answer, `usage.%s` is not a number from 0 to %d.".formatted(name, max));
    }
}
