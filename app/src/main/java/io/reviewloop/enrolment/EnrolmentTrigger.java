package io.reviewloop.enrolment;

import io.reviewloop.github.EnrolmentCandidate.LabelEvent;
import io.reviewloop.github.SlashCommand;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The opening, label or start command for which a watch rule would start a loop, once. A search may find it long after
 * {@code at}. For a first loop, one of the {@code sponsors} needs write access, unless they are null. {@code requester}
 * is the person who asked, and is null if nobody or a bot did.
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

    static EnrolmentTrigger labelled(WatchRule rule, LabelEvent event, @Nullable List<String> sponsors) {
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
