package io.reviewloop.github;

import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden lines just before a status comment's last marker, by which {@code reviewloop run} continues without a
 * database. They count nowhere else in the comment, and the signature stands between them and any quoted text.
 *
 * @param state what the limits have counted so far, in Base64. Null in a comment of release 0.1.0
 */
public record StatusTrailer(
        @Nullable String state, @Nullable Lease lease) {
    public static final StatusTrailer NONE = new StatusTrailer(null, null);

    private static final Pattern PATTERN = Pattern.compile(
            "^(?:<!-- reviewloop:state (?<state>[\\w+/=]+) -->\\R)?"
                    + "(?:<!-- reviewloop:lease holder=(?<holder>[\\w-]+) until=(?<until>\\d{1,12})(?<first> first)? -->\\R)?"
                    + "(?=<!-- reviewloop:status digest=[0-9a-f]+ -->\\s*\\z)",
            Pattern.MULTILINE);

    /**
     * A run's claim to be the only one that works on the pull request.
     *
     * @param first whether the holder added the comment, because it saw no status comment
     */
    public record Lease(String holder, Instant until, boolean first) {}

    public static StatusTrailer of(String body) {
        Matcher found = PATTERN.matcher(body);
        if (!found.find()) {
            return NONE;
        }
        String holder = found.group("holder");
        return new StatusTrailer(
                found.group("state"),
                holder == null
                        ? null
                        : new Lease(
                                holder,
                                Instant.ofEpochSecond(Long.parseLong(found.group("until"))),
                                found.group("first") != null));
    }

    /** Returns the status comment with this trailer in place of its own. */
    public String applyTo(String body) {
        String stateLine = state == null ? "" : "<!-- reviewloop:state %s -->\n".formatted(state);
        String leaseLine = lease == null
                ? ""
                : "<!-- reviewloop:lease holder=%s until=%s%s -->\n"
                        .formatted(lease.holder(), lease.until().getEpochSecond(), lease.first() ? " first" : "");
        return PATTERN.matcher(body).replaceFirst(Matcher.quoteReplacement(stateLine + leaseLine));
    }

    public boolean isLeasedTo(String holder) {
        return lease != null && lease.holder().equals(holder);
    }
}
