package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewBot;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The hidden lines in the comments that we post. GitHub has no idempotency keys, so a marker is how we find an earlier
 * write. Markers outlive releases: add to the format, but never change it.
 */
public final class CommentMarkers {
    private static final String DECISION =
            "action=(FIX|DECLINE|ESCALATE) rule=([a-z0-9.-]+)(?: commit=([0-9a-f]+))?( partial)?(?: revision=(\\d{1,6}))?";
    // Matches only at the very end, because a person may quote one of our comments in their own.
    private static final Pattern REPLY =
            Pattern.compile("^<!-- reviewloop:reply " + DECISION + " -->\\s*\\z", Pattern.MULTILINE);
    private static final Pattern ANSWER = Pattern.compile("<!-- reviewloop:answer " + DECISION + " key=(\\S+) -->");
    private static final Pattern STATUS =
            Pattern.compile("^<!-- reviewloop:status digest=([0-9a-f]+) -->\\s*\\z", Pattern.MULTILINE);

    private static final Pattern REFUSAL =
            Pattern.compile("^<!-- reviewloop:refusal command=(\\S+) -->\\s*\\z", Pattern.MULTILINE);

    private static final Pattern REQUEST =
            Pattern.compile("^<!-- reviewloop:request reviewer=(\\S+) head=([0-9a-f]+) -->\\s*\\z", Pattern.MULTILINE);

    private CommentMarkers() {}

    /** The parts of a decision that are needed to continue with a thread if the database is lost. */
    public record Reply(
            Action action, String rule, @Nullable CommitId commit, boolean partial, int revision) {
        public static Reply to(Finding finding) {
            Decision decision = finding.decisionToReport();
            return new Reply(
                    decision.action(), decision.rule(), finding.commit(), finding.isPartlyFixed(), finding.revision());
        }

        public String inThread() {
            return "<!-- reviewloop:reply %s -->".formatted(fields());
        }

        /** Marks the answer to a finding that has no thread. */
        public String inStatus(String key) {
            return "<!-- reviewloop:answer %s key=%s -->".formatted(fields(), key);
        }

        private String fields() {
            return "action=%s rule=%s".formatted(action, rule)
                    + (commit == null ? "" : " commit=" + commit)
                    + (partial ? " partial" : "")
                    + (revision == 0 ? "" : " revision=" + revision);
        }

        private static Reply read(MatchResult match) {
            return new Reply(
                    Action.valueOf(match.group(1)),
                    match.group(2),
                    match.group(3) == null ? null : new CommitId(match.group(3)),
                    match.group(4) != null,
                    Integer.parseInt(requireNonNullElse(match.group(5), "0")));
        }
    }

    public static boolean hasAny(String body) {
        return body.contains("<!-- reviewloop:");
    }

    public static Optional<Reply> reply(String body) {
        int start = body.indexOf("<!-- reviewloop:reply ");
        if (start < 0) {
            return Optional.empty();
        }
        Matcher marker = REPLY.matcher(body);
        return marker.find(start) ? Optional.of(Reply.read(marker)) : Optional.empty();
    }

    public static Map<String, Reply> answers(String statusComment) {
        return ANSWER.matcher(statusComment)
                .results()
                .collect(Collectors.toMap(match -> match.group(6), Reply::read, (first, second) -> first));
    }

    public static String status(String digest) {
        return "<!-- reviewloop:status digest=%s -->".formatted(digest);
    }

    public static Optional<String> statusDigest(String body) {
        return STATUS.matcher(body).results().findFirst().map(match -> match.group(1));
    }

    public static String refusal(NodeId commandId) {
        return "<!-- reviewloop:refusal command=%s -->".formatted(commandId);
    }

    public static Optional<NodeId> refusedCommand(String body) {
        return REFUSAL.matcher(body).results().findFirst().map(match -> new NodeId(match.group(1)));
    }

    public static String request(ReviewBot bot, CommitId head) {
        return "<!-- reviewloop:request reviewer=%s head=%s -->".formatted(bot.key(), head);
    }

    public static Optional<BotPosts.Request> requestIn(String body, Instant postedAt) {
        return REQUEST.matcher(body)
                .results()
                .findFirst()
                .map(match -> new BotPosts.Request(match.group(1), new CommitId(match.group(2)), postedAt));
    }
}
