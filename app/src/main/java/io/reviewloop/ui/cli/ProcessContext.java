package io.reviewloop.ui.cli;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What a command takes from its process. {@code interactive} is true if a person is at a terminal. */
public record ProcessContext(
        Map<String, String> environment,
        Path folder,
        BufferedReader in,
        PrintWriter out,
        PrintWriter err,
        boolean interactive) {
    public static ProcessContext ofProcess() {
        Charset charset = Charset.defaultCharset();
        return new ProcessContext(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                new BufferedReader(new InputStreamReader(System.in, charset)),
                new PrintWriter(System.out, true, charset),
                new PrintWriter(System.err, true, charset),
                isTerminal());
    }

    /** From Java 22, there is a console even if output is redirected, so {@code Console.isTerminal} is needed. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException olderJava) {
            return true;
        }
    }

    /** Resolves a path and expands a leading tilde, which a shell does not expand in {@code --option=~/folder}. */
    Path path(String given) {
        return folder.resolve(given.startsWith("~/") ? System.getProperty("user.home") + given.substring(1) : given);
    }

    /** Returns the home folder as Copilot CLI determines it, which may differ from Java's {@code user.home}. */
    Path home() {
        return path(variable("HOME").orElse(System.getProperty("user.home")));
    }

    /** A blank variable counts as unset. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    boolean supportsColour() {
        return interactive
                && variable("NO_COLOR").isEmpty()
                && !variable("TERM").orElse("dumb").equals("dumb");
    }

    /** Any answer other than yes counts as no. Returns empty if there is no input. */
    Optional<Boolean> readYesOrNo() {
        return readLine().map(answer -> answer.strip().matches("(?i)y|yes"));
    }

    /** Reads a line that the terminal does not show. */
    @SuppressWarnings("SystemConsoleNull")
    Optional<String> readSecret() {
        Console console = interactive && isTerminal() ? System.console() : null;
        return console != null ? Optional.ofNullable(console.readPassword()).map(String::new) : readLine();
    }

    Optional<String> readLine() {
        try {
            return Optional.ofNullable(in.readLine());
        } catch (IOException noInput) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return "a shell in " + folder;
    }
}
