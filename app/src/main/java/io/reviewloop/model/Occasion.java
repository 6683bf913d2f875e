package io.reviewloop.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happened on a pull request, and for which a watch rule would start a loop. Each counts once. */
public sealed interface Occasion {
    String id();

    WatchRule rule();

    /** When it happened, which may be long before a search tells of it. */
    Instant at();

    /** One of these must have write access for it to start a first loop. Null if nobody need. */
    @Nullable
    List<String> sponsors();

    /** The person who asked for a loop by it. Null if nobody did, or a bot. */
    @Nullable
    String asker();

    /** Whether it starts a loop again that ended at that time. That renews the limits, so it takes a person. */
    default boolean overrules(Instant ended) {
        return asker() != null && isSince(at(), ended);
    }

    record Opened(WatchRule rule, Instant at, @Nullable List<String> sponsors) implements Occasion {
        @Override
        public String id() {
            return "opened";
        }

        @Override
        public @Nullable String asker() {
            return null;
        }
    }

    record Labelled(
            WatchRule rule,
            Prospect.Labelling labelling,
            @Nullable List<String> sponsors) implements Occasion {
        @Override
        public String id() {
            return labelling.id().value();
        }

        @Override
        public Instant at() {
            return labelling.at();
        }

        @Override
        public @Nullable String asker() {
            return labelling.person();
        }
    }

    record Commanded(WatchRule rule, Command command) implements Occasion {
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
            return List.of(asker());
        }

        @Override
        public String asker() {
            return command.author();
        }
    }

    /** GitHub's times have whole seconds. */
    static boolean isSince(Instant onGitHub, Instant start) {
        return !onGitHub.isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }
}
