package io.reviewloop.sandbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Copilot does with one request. */
public sealed interface Script {
    /** With no {@code body}, one is written in Copilot's newest format. */
    record Review(@Nullable String body, List<InlineComment> inline) implements Script {}

    /** The request is taken, and nothing comes until the test says so. GitHub may or may not go on listing it. */
    record Silence(boolean listed) implements Script {}

    /** {@code reason} is a {@code failureReason}. The fallback mutation has none, and just registers nothing. */
    record Refusal(String reason) implements Script {}

    static Review clean() {
        return findings();
    }

    static Review findings(InlineComment... inline) {
        return new Review(null, List.of(inline));
    }

    static Review body(String body, InlineComment... inline) {
        return new Review(body, List.of(inline));
    }
}
