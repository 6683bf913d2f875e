package io.reviewloop.review.copilot;

import io.reviewloop.review.Severity;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the severities in a review's body. */
final class SeverityParser {
    private static final Pattern BADGE = Pattern.compile("alt=\"(\\w+) severity\"");
    private static final Pattern THREAD_LINK = Pattern.compile("#(discussion_r[\\w-]+)\\)");
    private static final Pattern FIRST_WORD = Pattern.compile("\\p{L}+");
    private static final Map<String, Severity> VOTE_TAGS =
            Map.of("critical", Severity.HIGH, "moderate", Severity.MEDIUM, "minor", Severity.LOW, "nit", Severity.LOW);

    private SeverityParser() {}

    static Optional<Severity> ofBadge(String line) {
        return BADGE.matcher(line).results().findFirst().flatMap(badge -> Severity.parse(badge.group(1)));
    }

    /** Reads a tag such as "**Critical (2 votes):**". */
    static Optional<Severity> ofVoteTag(String tag) {
        return FIRST_WORD
                .matcher(tag)
                .results()
                .findFirst()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .flatMap(word -> Severity.parse(word).or(() -> Optional.ofNullable(VOTE_TAGS.get(word))));
    }

    /** The overview lists each thread on one line, with a badge and a link. */
    static Map<String, Severity> ofThreads(String body) {
        Map<String, Severity> severities = new HashMap<>();
        body.lines()
                .forEach(line -> ofBadge(line)
                        .ifPresent(severity -> THREAD_LINK
                                .matcher(line)
                                .results()
                                .findFirst()
                                .ifPresent(link -> severities.put(link.group(1), severity))));
        return severities;
    }
}
