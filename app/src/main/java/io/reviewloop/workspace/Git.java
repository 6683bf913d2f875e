package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The git program, deaf to the user's configuration and to hooks, so that it does the same everywhere. */
record Git(Path folder, Map<String, String> environment, Map<String, String> config) {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final int OUTPUT_CAP = 16 * 1024 * 1024;
    private static final Pattern NO_SPACE =
            Pattern.compile("(?m)^(?:fatal|error): .*(?:No space left on device|Disk quota exceeded|Out of diskspace)");
    private static final List<String> NETWORK_VARIABLES = List.of(
            "https_proxy",
            "HTTPS_PROXY",
            "all_proxy",
            "ALL_PROXY",
            "no_proxy",
            "NO_PROXY",
            "GIT_SSL_CAINFO",
            "GIT_SSL_CAPATH",
            "GIT_HTTP_LOW_SPEED_TIME",
            "GIT_EXEC_PATH");

    static Git in(Path folder) {
        return new Git(
                        folder,
                        CleanEnvironment.of(System.getenv(), NETWORK_VARIABLES).variables(),
                        Map.of())
                .with(Map.of(
                        "GIT_CONFIG_GLOBAL",
                        "/dev/null",
                        "GIT_CONFIG_NOSYSTEM",
                        "1",
                        "GIT_TERMINAL_PROMPT",
                        "0",
                        "GIT_LITERAL_PATHSPECS",
                        "1",
                        "LC_ALL",
                        "C"))
                .configured(Map.of(
                        "core.hooksPath",
                        "/dev/null",
                        "core.fsmonitor",
                        "false",
                        "core.excludesFile",
                        "/dev/null",
                        "gc.autoDetach",
                        "false"));
    }

    Git with(Map<String, String> variables) {
        return new Git(folder, merged(environment, variables), config);
    }

    /** The same repository, with its files in this folder. */
    Git workingIn(Path workTree) {
        return new Git(workTree, merged(environment, Map.of("GIT_WORK_TREE", workTree.toString())), config);
    }

    /** Through the environment, which keeps the token out of the arguments and out of every file. */
    Git configured(Map<String, String> settings) {
        return new Git(folder, environment, merged(config, settings));
    }

    private static Map<String, String> merged(Map<String, String> first, Map<String, String> second) {
        Map<String, String> all = new HashMap<>(first);
        all.putAll(second);
        return all;
    }

    String run(String... arguments) {
        return feed(new byte[0], arguments);
    }

    String feed(byte[] input, String... arguments) {
        return new String(checked(attempt(input, arguments), arguments), UTF_8).strip();
    }

    /** For a command that exits with 0 for yes and 1 for no. Any other outcome is a failure, and not a no. */
    boolean confirms(String... arguments) {
        Program.Result result = attempt(arguments);
        if (!result.succeeded() && result.exitCode() != 1) {
            throw failure(arguments[0], result);
        }
        return result.succeeded();
    }

    byte[] bytes(String... arguments) {
        return checked(attempt(arguments), arguments);
    }

    byte[] bytes(byte[] input, String... arguments) {
        return checked(attempt(input, arguments), arguments);
    }

    Program.Result attempt(String... arguments) {
        return attempt(new byte[0], arguments);
    }

    Program.Result attempt(byte[] input, String... arguments) {

        requireEncodable(String.join(" ", arguments));
        Map<String, String> variables = new HashMap<>(environment);
        int count = 0;
        for (var setting : config.entrySet()) {
            variables.put("GIT_CONFIG_KEY_" + count, setting.getKey());
            variables.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
        }
        variables.put("GIT_CONFIG_COUNT", String.valueOf(count));
        Program.Result result;
        try {
            result = new Program(
                            Stream.concat(Stream.of("git"), Stream.of(arguments))
                                    .toList(),
                            folder,
                            variables,
                            TIMEOUT,
                            OUTPUT_CAP)
                    .run(input);
        } catch (IOException e) {
            throw new GitException(
                    GitException.Kind.OTHER,
                    "git cannot be started (%s). Install git 2.32 or later and put it on the PATH."
                            .formatted(e.getMessage()));
        }
        // Git deletes some of what it could not finish, so the disk may have room again by now.
        if (!result.succeeded() && NO_SPACE.matcher(result.err().text()).find()) {
            throw new Disk.Full(folder);
        }
        if (!result.timedOut() && result.out().isCutShort()) {
            throw new GitException(GitException.Kind.OTHER, "The output of git could not be read to its end.");
        }
        return result;
    }

    /** The JVM would turn the other characters of a branch's name into question marks. */
    private static void requireEncodable(String arguments) {
        if (!Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"))
                .newEncoder()
                .canEncode(arguments)) {
            throw Problem.invalid(
                    "The branch's name has characters that the service's locale cannot pass to git. Start the service with LC_ALL=C.UTF-8, then resume.");
        }
    }

    private static byte[] checked(Program.Result result, String... arguments) {
        if (result.out().overflowed()) {
            throw new GitException(
                    GitException.Kind.OTHER,
                    "git %s printed more than %d MiB.".formatted(arguments[0], OUTPUT_CAP >> 20));
        }
        if (!result.succeeded()) {
            throw failure(arguments[0], result);
        }
        return result.out().bytes();
    }

    static GitException failure(String command, Program.Result result) {
        return new GitException(GitException.Kind.OTHER, "git %s failed: %s".formatted(command, complaint(result)));
    }

    static String complaint(Program.Result result) {
        return result.timedOut()
                ? "it took longer than %s.".formatted(Prose.duration(TIMEOUT))
                : Prose.sentence(Prose.tail(Prose.oneLine(result.err().text()), 500));
    }

    @Override
    public String toString() {
        return "git in " + folder;
    }
}
