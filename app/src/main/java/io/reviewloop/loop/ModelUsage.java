package io.reviewloop.loop;

import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What some runs of a model have used. A run is one attempt at one task.
 *
 * @param unreportedRuns the runs that have reported neither tokens nor a cost
 * @param inputTokens the input tokens that were not read from the provider's cache
 * @param unpricedTokens the tokens of any type for which no price is known, and which {@code dollars} leaves out
 * @param dollars null if no run has a known cost
 */
public record ModelUsage(
        long runs,
        long unreportedRuns,
        long inputTokens,
        long cachedInputTokens,
        long outputTokens,
        long unpricedTokens,
        @Nullable Double dollars) {
    public static final ModelUsage NONE = new ModelUsage(0, 0, 0, 0, 0, 0, null);

    /** The usage of one model, by one worker, for one kind of task. {@code model} is null if none was reported. */
    public record Entry(
            String task, String worker, @Nullable String model, ModelUsage usage) {}

    /** Returns sentences such as "3 runs, 12,000 tokens, $0.04.". An unknown cost is never shown as zero. */
    public String describe() {
        long tokens = inputTokens + cachedInputTokens + outputTokens;
        List<String> figures = new ArrayList<>(List.of(TextFormat.count(runs, "run")));
        if (tokens > 0) {
            figures.add(TextFormat.grouped(tokens) + " tokens");
        }
        if (dollars != null) {
            figures.add(TextFormat.dollars(dollars));
        }
        String text = String.join(", ", figures) + ".";
        if (unpricedTokens > 0) {
            text += " No price is known for %s tokens."
                    .formatted(unpricedTokens == tokens ? "these" : TextFormat.grouped(unpricedTokens) + " of these");
        }
        if (unreportedRuns > 0) {
            text += unreportedRuns == runs
                    ? " No usage was reported, so the cost is unknown."
                    : " That leaves out the cost of %s with no reported usage."
                            .formatted(TextFormat.count(unreportedRuns, "run"));
        }
        return text;
    }
}
