package io.reviewloop.review;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A bot that reviews pull requests. Implementations are pure: they describe the bot, and never call GitHub. */
public interface Reviewer {
    /**
     * The GraphQL fields that GitHub offers for this reviewer on some hosts.
     *
     * @param authorship a boolean field of reviews and review comments that says whether the reviewer wrote them
     * @param effort a field of reviews that holds the effort that was used
     * @param severity a field of review comments that holds their severity; a host may have the others without it
     */
    record SchemaFields(
            String authorship, String effort, @Nullable String severity) {
        public SchemaFields withoutSeverity() {
            return new SchemaFields(authorship, effort, null);
        }
    }

    /** The name in messages. It is also stored with reviews, requests and findings, so it must never change. */
    String name();

    /** The key under {@code reviewers} in the settings, in lower case. */
    String key();

    /** The name and address that credit the reviewer in the commits that fix its findings. */
    String coAuthor();

    /** The login of the reviewer's bot account, without the suffix {@code [bot]}. */
    String botLogin();

    /** Where a host has these fields, they decide whose a comment is, instead of the login. */
    Optional<SchemaFields> schemaFields();

    /** The severities that a review's body gives to its threads, by the fragment of the first comment's URL. */
    default Map<String, Severity> threadSeverities(String reviewBody) {
        return Map.of();
    }

    /** The severity that the first comment of one of the reviewer's threads states. */
    default Optional<Severity> severityOf(String comment) {
        return Optional.empty();
    }

    /** Whether the check reports on the reviewer's own work, and so says nothing about the code. */
    boolean ownsCheck(String name);

    /** The ways to request a review, best first. The first one that the host supports is used. */
    List<RequestMethod> requestMethods();

    /**
     * Whether GitHub shows a review of the head in progress. False does not prove that none is.
     *
     * @param requestedBots the logins of the bots among the requested reviewers
     * @param runningChecks the names of the head's unfinished checks
     */
    boolean isReviewing(Set<String> requestedBots, List<String> runningChecks);

    /** Parses a review's body. A body in an unknown format must be {@link ReviewReport.Unreadable}, never clean. */
    ReviewReport read(String body);

    /** The estimated price of one review in US dollars. {@code effort} is null if it is not known. */
    double priceOf(@Nullable String effort);
}
