package io.reviewloop.model;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A comment that starts with {@code /reviewloop}. Whether its author may give commands is yet to be found out.
 *
 * @param id the comment's
 * @param text whatever follows the verb
 * @param thread null for a comment in the conversation
 * @param answered whether a reply of ours follows it in its thread
 */
public record Command(
        NodeId id,
        String url,
        String author,
        Instant at,
        Verb verb,
        String text,
        @Nullable NodeId thread,
        boolean answered) {
    // Only at the very start, so that quoting a command or explaining one gives none.
    private static final Pattern SYNTAX = Pattern.compile("(?isU)\\s*/reviewloop(?![\\w/.-])\\s*(\\w*)[\\s:,.!]*(.*)");

    public enum Verb {
        FIX,
        DECLINE,
        ACCEPT,
        PAUSE,
        RESUME,
        STOP,
        START,
        UNKNOWN
    }

    public record Words(Verb verb, String text) {}

    /** A command that has been dealt with. */
    public record Receipt(NodeId id, @Nullable String refusal, boolean acknowledged) {}

    public static Optional<Words> in(String comment) {
        Matcher match = SYNTAX.matcher(comment);
        if (!match.matches()) {
            return Optional.empty();
        }
        Verb verb = Stream.of(Verb.values())
                .filter(each -> each.name().equalsIgnoreCase(match.group(1)))
                .findFirst()
                .orElse(Verb.UNKNOWN);
        return Optional.of(new Words(verb, match.group(2).strip()));
    }

    public boolean decidesFinding() {
        return verb == Verb.FIX || verb == Verb.DECLINE;
    }

    public boolean halts() {
        return verb == Verb.STOP || verb == Verb.PAUSE;
    }
}
