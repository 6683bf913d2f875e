package io.reviewloop.sandbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the fake Copilot responds to one review request. */
public sealed interface CopilotScript {
    /** Submits a review. If {@code body} is null, a body is generated in Copilot's newest format. */
    record Review(@Nullable String body, List<InlineComment> inline) implements CopilotScript {}

    /**
     * The request is accepted, but no review comes until the test submits one. {@code listed} says whether GitHub keeps
     * showing the request.
     */
    record Silence(boolean listed) implements CopilotScript {}

    /**
     * The request is rejected with this {@code failureReason}. The fallback mutation has no such field, and just
     * registers no request.
     */
    record Rejection(String reason) implements CopilotScript {}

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
