package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads shell text, as far as that can be done without running it. */
final class Scripts {
    /** No variables, substitutions, pipes, redirections or placeholders. */
    private static final Pattern PLAIN = Pattern.compile("[\\w ./:=,@+'\"\\[\\]-]{1,300}");

    /** After one of these, a line no longer means what it would mean by itself. */
    private static final Pattern CONTEXT =
            Pattern.compile("(?m)(^|&&|;)[ \\t$]*(cd|pushd|if|for|while|case|export|function)\\s|<<");

    private static final Pattern ASSIGNMENTS = Pattern.compile("^(?:[A-Z_][A-Z0-9_]*=[\\w./:,-]* )+");

    private static final Pattern UNFIT = Pattern.compile(
            "(?:(?<![a-z])|(?=[A-Z]))(?i:deploy|publish|(?<!--)(?<!/)release|upload|push|login|secret|token(?!i[sz])|password|credential|api[-_]?key|sudo|ssh|scp|rsync|docker|podman|kubectl|helm|terraform"
                    + "|aws|gcloud|twine|codecov|coveralls|sonar|watch(?!(all)?[= ]false))|\\$\\{\\{");

    private Scripts() {}

    /** The script's commands that stand by themselves. */
    static List<String> commandsIn(String script) {
        if (CONTEXT.matcher(script).find()) {
            return List.of();
        }
        return script.replaceAll("\\\\\\R", " ")
                .lines()
                .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip().replaceFirst("^\\$ ", ""))
                .flatMap(line -> Stream.of(line.split("&&", -1)))
                .map(command -> command.strip().replaceAll("\\s+", " "))
                .filter(Scripts::isPlain)
                .toList();
    }

    static boolean isPlain(String command) {
        return PLAIN.matcher(command).matches()
                && Stream.of('"', '\'')
                        .allMatch(quote ->
                                command.chars().filter(each -> each == quote).count() % 2 == 0)
                && isFit(command);
    }

    /** Whether nothing in it hints at deploying, publishing, credentials, or running without end. */
    static boolean isFit(String text) {
        return !UNFIT.matcher(text).find();
    }

    static String withoutAssignments(String command) {
        return ASSIGNMENTS.matcher(command).replaceFirst("");
    }

    /** A wrapper that was committed from Windows is not executable. */
    static List<ShellCommand> runnable(String wrapper, List<ShellCommand> commands, BaseFiles files) {
        return files.executables().contains(wrapper)
                ? commands
                : commands.stream()
                        .map(command -> new ShellCommand(
                                command.text().replaceFirst("(?<!sh )\\./" + wrapper + "\\b", "sh ./" + wrapper),
                                command.source()))
                        .toList();
    }

    /** A script or target, and all that it leads to. */
    static Set<String> reachable(String start, Function<String, Stream<String>> leadsTo) {
        Set<String> seen = new HashSet<>(Set.of(start));
        Deque<String> ahead = new ArrayDeque<>(seen);
        while (!ahead.isEmpty()) {
            leadsTo.apply(ahead.pop()).filter(seen::add).forEach(ahead::add);
        }
        return seen;
    }
}
