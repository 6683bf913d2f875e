package io.reviewloop.worker;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireVariables;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.settings.SettingChecks;
import io.reviewloop.worker.DeclineChecks.EvidenceRequirement;
import io.reviewloop.worker.cli.CliDescription;
import io.reviewloop.worker.cli.CliSettings;
import io.reviewloop.worker.cli.InstalledCli;
import io.reviewloop.worker.model.ModelSettings;
import io.reviewloop.workspace.confinement.WorkerPolicy;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.worker.*} settings. */
public record WorkerSettings(
        Kind kind,
        @DefaultValue List<Kind> fallback,
        @DefaultValue List<String> command,
        Input input,
        @DurationMin(millis = 1) Duration timeout,
        @DurationMin(millis = 1) Duration claimTimeout,
        @Range(min = 1, max = MAX_SLOTS) int slots,
        @Min(1) int fixers,
        @DefaultValue List<String> env,
        boolean confined,
        @DefaultValue List<String> files,
        @DefaultValue List<String> hosts,
        @Nullable Boolean requireEvidence,
        @Nullable Boolean secondOpinion,
        @Valid CliSettings copilot,
        @Valid CliSettings claudeCode,
        @Valid CliSettings codex,
        @Valid ModelSettings model) {
    /** Leaves the rest of the scheduler's sixteen threads free for polling and replies. */
    private static final int MAX_SLOTS = 12;

    public enum Kind {
        AUTO,
        RULES,
        COMMAND,
        CODING_AGENT,
        COPILOT_CLI,
        CLAUDE_CODE,
        CODEX,
        EXTERNAL,
        MODEL;

        /** Returns the kind as the settings spell it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /** The other kinds answer later or choose a worker, so they cannot take over a task at once. */
        public boolean canBeFallback() {
            return this != AUTO && this != CODING_AGENT && this != EXTERNAL;
        }
    }

    public enum Input {
        JSON,
        PROMPT
    }

    /**
     * Returns the kind that {@code auto} picks from the settings, or the kind that was set. It stays {@code AUTO} if
     * the choice depends on whether Copilot CLI works. The coding agent only fixes, so its judge is picked the same way.
     */
    public Kind effectiveKind() {
        if (kind != Kind.AUTO && kind != Kind.CODING_AGENT) {
            return kind;
        }
        // Only a name selects the model. A key that lies in the environment must not send anyone's code anywhere.
        if (model.hasName()) {
            return Kind.MODEL;
        }
        if (!command.isEmpty()) {
            return Kind.COMMAND;
        }
        // If the rules worker took Copilot CLI's place, no fallback would ever be used.
        return fallback.isEmpty() ? Kind.AUTO : Kind.COPILOT_CLI;
    }

    /** Returns whether a worker of this kind may be given tasks. */
    public boolean uses(Kind other) {
        return effectiveKind() == other || fallback.contains(other);
    }

    /** The operator's own program or agent may know only the triage, fix and recap tasks, so the checks are opt-in there. */
    public DeclineChecks declineChecks() {
        boolean builtIn = effectiveKind() != Kind.EXTERNAL && effectiveKind() != Kind.COMMAND;
        EvidenceRequirement evidence = requireNonNullElse(requireEvidence, builtIn)
                ? EvidenceRequirement.ALWAYS
                : requireEvidence == null ? EvidenceRequirement.IF_DEFECT_IS_GIVEN : EvidenceRequirement.NEVER;
        return new DeclineChecks(evidence, requireNonNullElse(secondOpinion, builtIn));
    }

    /** Returns the settings of one of {@link InstalledCli#KINDS}. */
    public CliSettings cli(Kind cliKind) {
        return switch (cliKind) {
            case COPILOT_CLI -> copilot;
            case CLAUDE_CODE -> claudeCode;
            case CODEX -> codex;
            default -> throw new IllegalArgumentException(cliKind + " is not a CLI");
        };
    }

    public WorkerPolicy policy() {
        return new WorkerPolicy(confined, files, AllowedHost.parseAll(hosts));
    }

    public void check() {
        checkFallback();
        requireVariables("worker.env", env);
        SettingChecks.requirePaths("worker.files", files);
        SettingChecks.requireHosts("worker.hosts", hosts);
        InstalledCli.KINDS.stream().filter(this::uses).forEach(each -> cli(each).check(CliDescription.of(each)));
        model.check(uses(Kind.MODEL));
        if (uses(Kind.COMMAND)) {
            require(
                    !command.isEmpty(),
                    "worker.command",
                    "is not set, but the command worker is to be used. Give the program and its arguments, as a list.");
            String program = command.get(0);
            require(
                    findProgram(program).isPresent(),
                    "worker.command",
                    "starts with \"%s\", which is neither the absolute path of a program nor one on the PATH. Give the program and its arguments as a list, such as /opt/agent,--print."
                            .formatted(program));
        }
    }

    private void checkFallback() {
        if (fallback.isEmpty()) {
            return;
        }
        String setting = "worker.fallback";
        Kind first = effectiveKind();
        require(
                first != Kind.RULES && first != Kind.EXTERNAL,
                setting,
                "would never be used, because the %s worker has no outages. Remove it, or choose another reviewloop.worker.kind."
                        .formatted(first.label()));
        require(
                first == kind
                        || first != Kind.COPILOT_CLI
                        || copilot.findProgram().isPresent(),
                setting,
                "is set, but there is no first worker. Name one in reviewloop.worker.kind.");
        require(fallback.stream().allMatch(Objects::nonNull), setting, "has an empty entry. Remove it.");
        for (Kind entry : fallback) {
            require(
                    entry.canBeFallback(),
                    setting,
                    "has %s, which cannot be a fallback. Choose from %s."
                            .formatted(
                                    entry.label(),
                                    Stream.of(Kind.values())
                                            .filter(Kind::canBeFallback)
                                            .map(Kind::label)
                                            .collect(Collectors.joining(", "))));
            require(
                    entry != first,
                    setting,
                    "has %s, which is the first worker already. Remove it, or name another first worker in reviewloop.worker.kind."
                            .formatted(entry.label()));
            require(
                    fallback.indexOf(entry) == fallback.lastIndexOf(entry),
                    setting,
                    "has %s twice. List each kind once.".formatted(entry.label()));
        }
        require(
                !fallback.subList(0, fallback.size() - 1).contains(Kind.RULES),
                setting,
                "has entries after rules, which is always available. Put rules last.");
    }

    /**
     * Accepts only an absolute path or a program on the PATH. A relative path would be resolved in the worktree, and
     * would run the pull request's own code as the judge.
     */
    public static Optional<Path> findProgram(String program) {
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
