package io.reviewloop.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happened on a pull request, and for which a watch rule would start a loop. Each counts once. */
public sealed interface Occasion {
    String id();

    WatchRule rule();

    /** One of these must have write access. Null if nobody need. */
    @Nullable
    List<String> sponsors();

    /** Whether it starts a loop again that ended at that time. */
    boolean overrules(Instant ended);

    record Opened(WatchRule rule, @Nullable List<String> sponsors) implements Occasion {
        @Override
        public String id() {
            return "opened";
        }

        @Override
        public boolean overrules(Instant ended) {
            return false;
        }
    }

    record Labelled(
            WatchRule rule,
            Prospect.Labelling labelling,
            @Nullable List<String> sponsors) implements Occasion {
        @Override
        public String id() {
            return labelling.id();
        }

        @Override
        public boolean overrules(Instant ended) {
            return isSince(labelling.at(), ended);
        }
    }

    record Commanded(WatchRule rule, Command command) implements Occasion {
        @Override
        public String id() {
            return command.id();
        }

        @Override
        public List<String> sponsors() {
            return List.of(command.author());
        }

        @Override
        public boolean overrules(Instant ended) {
            return isSince(command.at(), ended);
        }
    }

    /** GitHub's times have whole seconds. */
    static boolean isSince(Instant onGitHub, Instant start) {
        return !onGitHub.isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }
}
