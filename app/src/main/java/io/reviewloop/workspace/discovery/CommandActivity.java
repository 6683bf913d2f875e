package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;
import java.util.List;
import java.util.Optional;

/**
 * One thing that a command does, directly or {@code nested} in a script or target. {@code words} omit wrappers such as
 * npx. {@code folder} has a "$" if it is only known at run time. A {@code conditional} one may not run.
 */
record CommandActivity(
        Kind kind,
        Optional<Language> language,
        List<String> words,
        String folder,
        boolean nested,
        boolean conditional) {

    enum Kind {
        /** Only prints, or changes the state of its shell. */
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
        IRRELEVANT,
        CHANGES_MACHINE,
        /** Starts a container or a service, or never ends. */
        SERVICE,
        PUBLISH
    }

    boolean isIn(Language other) {
        return language.equals(Optional.of(other));
    }

    boolean is(Kind... kinds) {
        return List.of(kinds).contains(kind);
    }

    String commandLine() {
        return String.join(" ", words);
    }

    boolean matches(String regex) {
        return commandLine().matches(regex);
    }

    CommandActivity withKind(Kind other) {
        return new CommandActivity(other, language, words, folder, nested, conditional);
    }

    CommandActivity withLanguage(Language other) {
        return new CommandActivity(kind, Optional.of(other), words, folder, nested, conditional);
    }

    CommandActivity withFolder(String other) {
        return new CommandActivity(kind, language, words, other, nested, conditional);
    }

    static boolean anyOfKind(List<CommandActivity> activities, Kind... kinds) {
        return activities.stream().anyMatch(activity -> activity.is(kinds));
    }
}
