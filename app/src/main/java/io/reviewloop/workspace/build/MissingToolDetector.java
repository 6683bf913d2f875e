package io.reviewloop.workspace.build;

import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises the messages of a command that failed because a program is not installed, or is too old. */
final class MissingToolDetector {
    /** Only the end is searched, because such a failure ends the command, and only a wrapper's error follows it. */
    private static final int LAST_CHARACTERS = 3000;

    /** Matches no slash, because a missing script of the repository is not a missing tool. */
    private static final String NAME = "([\\w.+-]+)";

    private record Message(Pattern pattern, String tool) {
        Message(String pattern, String tool) {
            this(Pattern.compile(pattern, Pattern.MULTILINE), tool);
        }
    }

    private static final List<Message> MESSAGES = List.of(
            new Message("(?:sh|pyenv|rbenv|\\d): (?:exec: )?" + NAME + ": (?:command )?not found$", "%s"),
            new Message("^(?:/usr/bin/)?env: ['‘]?" + NAME + "['’]?: No such file or directory$", "%s"),
            new Message("^g?make(?:\\[\\d+])?: " + NAME + ": (?:No such file or directory|Command not found)$", "%s"),
            new Message("\\bspawn " + NAME + " ENOENT\\b", "%s"),
            new Message("^error: no such (?:sub)?command: `" + NAME + "`", "cargo-%s"),
            new Message("^error: '" + NAME + "' is not installed for the toolchain", "%s"),
            new Message("^\\S*python[\\d.]*: No module named " + NAME + "$", "the Python module %s"),
            new Message("\\b(ensurepip) is not\\b", "the Python module %s"),
            new Message("(?:release version|invalid (?:target|source) release:) (\\d+)", "JDK %s"),
            new Message("\\brequires go >= ([\\d.]*\\d)", "Go %s"),
            new Message("The engine \"node\" is incompatible.* Expected version \"([^\"\n]{1,40})\"", "Node.js %s"));

    private MissingToolDetector() {}

    static Optional<String> findIn(String output) {
        String end = TextFormat.truncateStart(output, LAST_CHARACTERS);
        return MESSAGES.stream()
                .flatMap(message -> message.pattern()
                        .matcher(end)
                        .results()
                        .map(match -> message.tool().formatted(match.group(1))))
                .findFirst();
    }
}
