package io.reviewloop.model;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden last line of each comment that we post. GitHub has no idempotency keys, so this is how a write is found
 * again. Markers outlive releases: add to the format, never change it.
 */
public final class Markers {
    // Only the very end counts: that is the one place that quoted text cannot reach.
    private static final Pattern REPLY = Pattern.compile(
            "^<!-- reviewloop:reply action=(FIX|DECLINE|ESCALATE) rule=([a-z0-9.-]+)(?: commit=([0-9a-f]+))?( partial)? -->\\s*\\z",
            Pattern.MULTILINE);
    private static final Pattern STATUS =
            Pattern.compile("^<!-- reviewloop:status digest=([0-9a-f]+) -->\\s*\\z", Pattern.MULTILINE);

    private Markers() {}

    /** Enough of a decision to pick the thread up again without the database. */
    public record Reply(
            Action action, String rule, @Nullable String commit, boolean partial) {
        public String render() {
            return "<!-- reviewloop:reply action=%s rule=%s%s%s -->"
                    .formatted(action, rule, commit == null ? "" : " commit=" + commit, partial ? " partial" : "");
        }
    }

    public static Optional<Reply> reply(String body) {
        return REPLY.matcher(body)
                .results()
                .findFirst()
                .map(match -> new Reply(
                        Action.valueOf(match.group(1)), match.group(2), match.group(3), match.group(4) != null));
    }

    public static String status(String digest) {
        return "<!-- reviewloop:status digest=%s -->".formatted(digest);
    }

    public static Optional<String> statusDigest(String body) {
        return STATUS.matcher(body).results().findFirst().map(match -> match.group(1));
    }
}
