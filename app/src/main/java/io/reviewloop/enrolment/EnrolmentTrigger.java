package io.reviewloop.enrolment;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.SlashCommand;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event on a pull request for which a watch rule would start a loop: it was opened, labelled, or given a start
 * command. Each trigger counts only once.
 *
 * @param at when the event happened, which may be long before a search finds it
 * @param sponsors the logins of which one must have write access to start a first loop; null if none needs it
 * @param requester the person who asked for a loop through this event; null if nobody asked, or a bot did
 */
public record EnrolmentTrigger(
        String id,
        WatchRule rule,
        Instant at,
        @Nullable List<String> sponsors,
        @Nullable String requester,
        @Nullable SlashCommand command) {
    static EnrolmentTrigger opened(WatchRule rule, Instant at, @Nullable List<String> sponsors) {
        return new EnrolmentTrigger("opened", rule, at, sponsors, null, null);
    }

    static EnrolmentTrigger labelled(
            WatchRule rule, EnrolmentCandidate.LabelEvent event, @Nullable List<String> sponsors) {
        return new EnrolmentTrigger(event.id().value(), rule, event.at(), sponsors, event.person(), null);
    }

    static EnrolmentTrigger commanded(WatchRule rule, SlashCommand command) {
        String author = command.author();
        return new EnrolmentTrigger(command.id().value(), rule, command.at(), List.of(author), author, command);
    }

    /** A rule that names labels does not react to the opening of a pull request. */
    boolean isLabel() {
        return command == null && !rule.labels().isEmpty();
    }

    /** A restart renews the limits, so a person must have asked for it. */
    boolean restartsLoopEndedAt(Instant ended) {
        return requester != null && isAtOrAfter(at, ended);
    }

    /** Compares in whole seconds, which is the precision of GitHub's timestamps. */
    static boolean isAtOrAfter(Instant onGitHub, Instant start) {
        return !onGitHub.isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }
}
