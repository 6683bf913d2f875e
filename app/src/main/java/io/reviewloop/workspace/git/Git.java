package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/**
 * Runs git without the user's configuration and without hooks, so that it behaves the same on every machine. The first
 * argument of each call is the subcommand with any constant options, and is split at spaces. The others never are.
 */
public record Git(Path folder, Map<String, String> environment, Map<String, String> config) {
    /** How the JVM encodes file names and the arguments of a program. */
    static final Charset PATH_CHARSET = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final int OUTPUT_CAP = 16 * 1024 * 1024;
    private static final Pattern NO_SPACE =
            Pattern.compile("(?m)^(?:fatal|error): .*(?:No space left on device|Disk quota exceeded|Out of diskspace)");
    private static final List<String> NETWORK_VARIABLES = Lists.ofWords("""
            https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY GIT_SSL_CAINFO GIT_SSL_CAPATH
            GIT_HTTP_LOW_SPEED_TIME GIT_EXEC_PATH
            """);

    private static final List<String> FIXED_VARIABLES = Lists.ofWords(
            "GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_TERMINAL_PROMPT=0 GIT_LITERAL_PATHSPECS=1 LC_ALL=C");
    private static final Map<String, String> CONFIG = Map.of(
            "core.hooksPath",
            "/dev/null",
            "core.fsmonitor",
            "false",
            "core.excludesFile",
            "/dev/null",
            "gc.autoDetach",
            "false");

    static Git in(Path folder) {
        List<String> variables = Lists.concat(NETWORK_VARIABLES, FIXED_VARIABLES);
        return new Git(folder, CleanEnvironment.of(System.getenv(), variables).variables(), CONFIG);
    }

    public Git withVariable(String name, Object value) {
        return withEnvironment(Map.of(name, value.toString()));
    }

    Git withEnvironment(Map<String, String> variables) {
        return new Git(folder, merged(environment, variables), config);
    }

    /** The same repository, with this folder as its work tree. */
    Git withWorkTree(Path workTree) {
        return new Git(workTree, withVariable("GIT_WORK_TREE", workTree).environment, config);
    }

    /** Settings go in environment variables, which keeps the token out of the arguments and out of every file. */
    Git withConfig(Map<String, String> settings) {
        return new Git(folder, environment, merged(config, settings));
    }

    private static Map<String, String> merged(Map<String, String> first, Map<String, String> second) {
        Map<String, String> all = new HashMap<>(first);
        all.putAll(second);
        return all;
    }

    public String run(String... arguments) {
        return runWithInput(new byte[0], arguments);
    }

    public String runWithInput(byte[] input, String... arguments) {
        return new String(runForBytes(input, arguments), UTF_8).strip();
    }

    /** Passes the paths on standard input, to a command that has the option -z. */
    public String runOnPaths(List<String> paths, String command) {
        String input = paths.stream().map(path -> path + "\0").collect(joining());
        return new String(runForBytes(input.getBytes(UTF_8), command), UTF_8);
    }

    /** The entries in the output of a command that has the option -z. */
    public static List<String> splitAtNul(String output) {
        return List.of(StringUtils.tokenizeToStringArray(output, "\0", false, true));
    }

    /** Runs a command that exits with 0 for yes and 1 for no. Any other outcome throws. */
    boolean runCheck(String... arguments) {
        ChildProcess.Result result = tryRun(arguments);
        if (!result.succeeded() && result.exitCode() != 1) {
            throw failure(arguments[0], result);
        }
        return result.succeeded();
    }

    public byte[] runForBytes(String... arguments) {
        return runForBytes(new byte[0], arguments);
    }

    ChildProcess.Result tryRun(String... arguments) {
        return tryRun(new byte[0], arguments);
    }

    /** Returns the output, or empty if git fails or prints more than {@code maxBytes}, at which it is stopped. */
    Optional<byte[]> runForAtMost(int maxBytes, String... arguments) {
        var printed = new AtomicInteger();
        Predicate<String> fits = line -> printed.addAndGet(line.length()) < maxBytes;
        ChildProcess.Result result = tryRun(
                maxBytes,
                process -> process.runWatched(new byte[0], fits, running -> false, () -> Duration.ZERO),
                arguments);
        return result.succeeded() && !result.out().overflowed()
                ? Optional.of(result.out().bytes())
                : Optional.empty();
    }

    ChildProcess.Result tryRun(byte[] input, String... arguments) {
        return tryRun(OUTPUT_CAP, process -> process.run(input), arguments);
    }

    private interface Launcher {
        ChildProcess.Result run(ChildProcess process) throws IOException;
    }

    private ChildProcess.Result tryRun(int outputCap, Launcher launcher, String... arguments) {

        requireEncodable(String.join(" ", arguments));
        Map<String, String> variables = new HashMap<>(environment);
        int count = 0;
        for (var setting : config.entrySet()) {
            variables.put("GIT_CONFIG_KEY_" + count, setting.getKey());
            variables.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
        }
        variables.put("GIT_CONFIG_COUNT", String.valueOf(count));
        List<String> command = new ArrayList<>(List.of(("git " + arguments[0]).split(" ")));
        command.addAll(List.of(arguments).subList(1, arguments.length));
        ChildProcess.Result result;
        try {
            result = launcher.run(new ChildProcess(command, folder, variables, TIMEOUT, outputCap));
        } catch (IOException e) {
            throw new GitException("git cannot be started (%s). Install git 2.32 or later and put it on the PATH."
                    .formatted(e.getMessage()));
        }
        // Check the message, because git deletes some unfinished files and the disk may have free space again by now.
        if (!result.succeeded() && NO_SPACE.matcher(result.err().text()).find()) {
            throw new DiskSpace.DiskFullException(folder);
        }
        if (!result.timedOut() && result.out().isCutShort()) {
            throw new GitException("The output of git could not be read to its end.");
        }
        return result;
    }

    /** The JVM would turn characters that its locale cannot encode, as in a branch name, into question marks. */
    private static void requireEncodable(String arguments) {
        if (!PATH_CHARSET.newEncoder().canEncode(arguments)) {
            throw Problem.invalid(
                    "The branch's name has characters that the service's locale cannot pass to git. Start the service with LC_ALL=C.UTF-8, then resume.");
        }
    }

    byte[] runForBytes(byte[] input, String... arguments) {
        ChildProcess.Result result = tryRun(input, arguments);
        if (result.out().overflowed()) {
            throw new GitException(
                    "git %s printed more than %d MiB.".formatted(subcommand(arguments[0]), OUTPUT_CAP >> 20));
        }
        if (!result.succeeded()) {
            throw failure(arguments[0], result);
        }
        return result.out().bytes();
    }

    static GitException failure(String command, ChildProcess.Result result) {
        return new GitException("git %s failed: %s".formatted(subcommand(command), errorSummary(result)));
    }

    private static String subcommand(String command) {
        return command.split(" ", 2)[0];
    }

    static String errorSummary(ChildProcess.Result result) {
        String errors = TextFormat.truncateStart(TextFormat.oneLine(result.err().text()), 500);
        return TextFormat.asSentence(
                result.timedOut() ? "it took longer than " + TextFormat.duration(TIMEOUT) : errors);
    }

    @Override
    public String toString() {
        return "git in " + folder;
    }
}
