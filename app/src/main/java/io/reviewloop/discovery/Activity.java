package io.reviewloop.discovery;

import io.reviewloop.model.Language;
import java.util.List;
import java.util.Optional;

/**
 * One thing that a command does, directly or through the scripts that it calls.
 *
 * @param words the program and its arguments, without wrappers such as npx
 * @param folder where it acts. It holds a "$" if that is only known at run time
 * @param nested whether it comes from a script or target that the command calls
 * @param conditional whether it stands in a block that may not run
 */
record Activity(
        Kind kind,
        Optional<Language> language,
        List<String> words,
        String folder,
        boolean nested,
        boolean conditional) {

    enum Kind {
        /** Prints, or changes the state of its shell. */
        NOTHING,
        UNKNOWN,
        INSTALL,
        /** Installs a program outside the project. */
        GLOBAL_INSTALL,
        BUILD,
        LINT,
        TEST,
        /** Needs a browser, and is usually an end-to-end test. */
        BROWSER,
        /** Says nothing about a fix: reports, benchmarks, documentation, checks of git's state. */
        NEEDLESS,
        CHANGES_MACHINE,
        /** Starts a container or a service, or never ends. */
        SERVICE,
        PUBLISH
    }

    boolean is(Kind... kinds) {
        return List.of(kinds).contains(kind);
    }

    String line() {
        return String.join(" ", words);
    }

    Activity as(Kind other) {
        return new Activity(other, language, words, folder, nested, conditional);
    }

    Activity of(Language other) {
        return new Activity(kind, Optional.of(other), words, folder, nested, conditional);
    }

    Activity in(String other) {
        return new Activity(kind, language, words, other, nested, conditional);
    }

    static boolean any(List<Activity> activities, Kind... kinds) {
        return activities.stream().anyMatch(activity -> activity.is(kinds));
    }
}
