package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.atLeastOne;
import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;
import static io.reviewloop.config.SettingValues.variables;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.AllowedHost;
import io.reviewloop.model.WorkerPolicy;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.worker.*} settings. */
public record WorkerSettings(
        Kind kind,
        @DefaultValue List<String> command,
        Input input,
        Duration timeout,
        Duration claimTimeout,
        int slots,
        int fixers,
        @DefaultValue List<String> env,
        boolean confined,
        @DefaultValue List<String> files,
        @DefaultValue List<String> hosts,
        CopilotSettings copilot) {
    /** The other threads of the scheduler's sixteen stay free for polling and replies. */
    private static final int MOST_SLOTS = 12;

    public enum Kind {
        AUTO,
        RULES,
        COMMAND,
        CODING_AGENT,
        COPILOT_CLI,
        EXTERNAL
    }

    public enum Input {
        JSON,
        PROMPT
    }

    public boolean usesCommand() {
        return kind == Kind.COMMAND || ((kind == Kind.AUTO || kind == Kind.CODING_AGENT) && !command.isEmpty());
    }

    public WorkerPolicy policy() {
        return new WorkerPolicy(confined, files, AllowedHost.parseAll(hosts));
    }

    void check() {
        atLeastOne("worker.fixers", fixers);
        positive("worker.timeout", timeout);
        positive("worker.claim-timeout", claimTimeout);
        require(
                slots >= 1 && slots <= MOST_SLOTS,
                "worker.slots",
                "is %d. Set it between 1 and %d.".formatted(slots, MOST_SLOTS));
        variables("worker.env", env);
        SettingValues.paths("worker.files", files);
        SettingValues.hosts("worker.hosts", hosts);
        copilot.check(kind == Kind.COPILOT_CLI);
        if (usesCommand()) {
            require(
                    !command.isEmpty(),
                    "worker.command",
                    "is not set, but the worker's kind is command. Give the program and its arguments, as a list.");
            String program = command.get(0);
            require(
                    locate(program).isPresent(),
                    "worker.command",
                    "starts with \"%s\", which is neither the absolute path of a program nor one on the PATH. Give the program and its arguments as a list, such as /opt/agent,--print."
                            .formatted(program));
        }
    }

    /** A relative path would be looked up in the worktree, and so run the pull request's own code as the judge. */
    static Optional<Path> locate(String program) {
        var file = new File(program);
        Stream<File> candidates = file.isAbsolute() || file.getParent() != null
                ? Stream.of(file)
                : Pattern.compile(File.pathSeparator)
                        .splitAsStream(requireNonNullElse(System.getenv("PATH"), ""))
                        .flatMap(folder -> Stream.of(new File(folder, program), new File(folder, program + ".exe")));
        return candidates
                .filter(found -> found.isAbsolute() && found.isFile() && found.canExecute())
                .map(File::toPath)
                .findFirst();
    }
}
