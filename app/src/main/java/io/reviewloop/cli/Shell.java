package io.reviewloop.cli;

import java.io.BufferedReader;
import java.io.Console;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** All that a command takes from its process. {@code interactive} says that a person is at a terminal. */
public record Shell(
        Map<String, String> environment,
        Path folder,
        BufferedReader in,
        PrintWriter out,
        PrintWriter err,
        boolean interactive) {

    static Shell ofProcess() {
        Charset charset = Charset.defaultCharset();
        return new Shell(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                new BufferedReader(new InputStreamReader(System.in, charset)),
                new PrintWriter(System.out, true, charset),
                new PrintWriter(System.err, true, charset),
                isTerminal());
    }

    /** Java 22 gives a console even where output is redirected, and a method to tell. */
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

    /** A shell leaves the tilde of {@code --option=~/folder} as it is. */
    Path path(String given) {
        return folder.resolve(given.startsWith("~/") ? System.getProperty("user.home") + given.substring(1) : given);
    }

    /** As Copilot CLI takes it, which may differ from Java's. */
    Path home() {
        return path(variable("HOME").orElse(System.getProperty("user.home")));
    }

    /** A blank variable counts as unset. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    @Override
    public String toString() {
        return "a shell in " + folder;
    }
}
