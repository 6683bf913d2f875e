package io.reviewloop.enrolment;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.SlashCommand;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event on a pull request for which a watch rule would start a loop. Each trigger counts only once. */
public sealed interface EnrolmentTrigger {
    String id();

    WatchRule rule();

    /** When the event happened, which may be long before a search finds it. */
    Instant at();

    /**
     * The logins of which one must have write access for this trigger to start a first loop. Null if no such check is
     * needed.
     */
    @Nullable
    List<String> sponsors();

    /** The person who asked for a loop through this event. Null if nobody asked, or a bot did. */
    @Nullable
    String requester();

    /**
     * Whether this trigger restarts a loop that ended at the given time. A restart renews the limits, so a person must
     * have asked for it.
     */
    default boolean restartsLoopEndedAt(Instant ended) {
        return requester() != null && isAtOrAfter(at(), ended);
    }

    record Opened(WatchRule rule, Instant at, @Nullable List<String> sponsors) implements EnrolmentTrigger {
        @Override
        public String id() {
            return "opened";
        }

        @Override
        public @Nullable String requester() {
            return null;
        }
    }

    record Labelled(
            WatchRule rule,
            EnrolmentCandidate.LabelEvent labelling,
            @Nullable List<String> sponsors) implements EnrolmentTrigger {
        @Override
        public String id() {
            return labelling.id().value();
        }

        @Override
        public Instant at() {
            return labelling.at();
        }

        @Override
        public @Nullable String requester() {
            return labelling.person();
        }
    }

    record StartCommand(WatchRule rule, SlashCommand command) implements EnrolmentTrigger {
        @Override
        public String id() {
            return command.id().value();
        }

        @Override
        public Instant at() {
            return command.at();
        }

        @Override
        public List<String> sponsors() {
            return List.of(requester());
        }

        @Override
        public String requester() {
            return command.author();
        }
    }

    /** Compares in whole seconds, which is the precision of GitHub's timestamps. */
    static boolean isAtOrAfter(Instant onGitHub, Instant start) {
        return !onGitHub.isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }
}
