package io.reviewloop.sandbox;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link FakeReviewBot} does the next time that it starts. */
public sealed interface BotScript {

    /** A review with findings in threads and in its body. It is clean if it has neither. */
    record Review(List<InlineComment> inline, List<InlineComment> inBody) implements BotScript {}

    /** The quota is used up. Only CodeRabbit says for how long. */
    record Limited(@Nullable Duration remaining) implements BotScript {}

    /** The bot declines: CodeRabbit is paused, Bugbot finds the diff too large, and Codex lacks an environment. */
    record Skipped() implements BotScript {}

    record Failure() implements BotScript {}

    /** The bot shows that it is running, until the test calls {@link FakeReviewBot#finish}. */
    record Hang() implements BotScript {}

    /** The bot shows no sign of having noticed. */
    record Silence() implements BotScript {}

    /** The bot's check turns green, but it reads nothing. Codex has no check, and gives a thumbs-up. */
    record GreenWithoutReview() implements BotScript {}

    /** A clean result that still names the commit of the bot's previous review, until the test finishes it. */
    record LaggingCommit() implements BotScript {}

    /** A review of the head whose body is in no known format. */
    record UnknownFormat() implements BotScript {}

    static Review clean() {
        return findings();
    }

    static Review findings(InlineComment... inline) {
        return new Review(List.of(inline), List.of());
    }

    /** Findings with no thread. Bugbot has no such findings, and opens threads for them. */
    static Review findingsInBody(InlineComment... inBody) {
        return new Review(List.of(), List.of(inBody));
    }
}
