package io.reviewloop.github;

import io.reviewloop.review.BotActivity;
import java.util.List;
import java.util.Map;

/** The checks' texts and the reactions, by the bot's login. They take a second query, which Copilot does not need. */
public record BotSignals(
        Map<String, List<BotActivity.Check>> checks, Map<String, List<BotActivity.Reaction>> reactions) {
    public static final BotSignals NONE = new BotSignals(Map.of(), Map.of());
}
