package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A comment that starts with {@code /reviewloop}, whose author's permission has not been checked yet. It has no
 * {@code thread} in the conversation, and is {@code answered} if one of our replies follows it in its thread.
 */
public record SlashCommand(
        NodeId id,
        String url,
        String author,
        Instant at,
        Verb verb,
        String text,
        @Nullable NodeId thread,
        boolean answered) {
    // Matches only at the start of a comment, so that quoting or explaining a command does not run it.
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

    public record Parsed(Verb verb, String text) {}

    public record Receipt(
            NodeId id, String author, @Nullable String rejection, boolean acknowledged) {}

    public static Optional<Parsed> parse(String comment) {
        Matcher match = SYNTAX.matcher(comment);
        if (!match.matches()) {
            return Optional.empty();
        }
        Verb verb = Stream.of(Verb.values())
                .filter(each -> each.name().equalsIgnoreCase(match.group(1)))
                .findFirst()
                .orElse(Verb.UNKNOWN);
        return Optional.of(new Parsed(verb, match.group(2).strip()));
    }

    public boolean decidesFinding() {
        return verb == Verb.FIX || verb == Verb.DECLINE;
    }

    public boolean stopsOrPauses() {
        return verb == Verb.STOP || verb == Verb.PAUSE;
    }
}
