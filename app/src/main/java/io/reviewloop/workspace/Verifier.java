package io.reviewloop.workspace;

import io.reviewloop.model.Commands;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.VerificationPlan;
import io.reviewloop.model.VerificationPlan.Confinement;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a repository's own {@code format} and {@code verify} commands. */
public final class Verifier {
    private static final int LOG_LENGTH = 8000;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*[A-Za-z]");

    private static final Pattern CONFINED_WORKTREE = Pattern.compile("(?<![\\w.-])" + View.WORKTREE + "(?=/)");

    public sealed interface Verification {
        /** Every command passed, if there were any.
         *
         *
         * @param tree the one that was verified: the formatter may have changed the one given
         * @param commands the verify commands that ran and passed
         */
        record Passed(String tree, List<String> commands, String log) implements Verification {}

        record Failed(String command, String log) implements Verification {}

        /** The diff check objects to the tree, as it was given or as the formatter left it. */
        record Stopped(Decision why) implements Verification {}
    }

    /** The diff check. */
    public interface Guard {
        Optional<Decision> objectionTo(TreeDiff diff, RepositoryRules rules);
    }

    private final Builds builds;
    private final Guard guard;
    private final Supplier<List<String>> secrets;

    /** {@code secrets} are the service's own, which no log may show. */
    public Verifier(Builds builds, Guard guard, Supplier<List<String>> secrets) {
        this.builds = builds;
        this.guard = guard;
        this.secrets = secrets;
    }

    /** Whether the pull request's checks judge its fixes. {@link #verify} then runs no command. */
    public boolean leavesToChecks(PullRequest pullRequest) {
        return builds.placementOf(pullRequest).confinement() == Confinement.CI;
    }

    /** Why this pull request's code cannot be built here, with the remedy. */
    public Optional<String> refusal(PullRequest pullRequest) {
        return Optional.of(builds.placementOf(pullRequest))
                .filter(placement -> placement.confinement() == Confinement.REFUSED)
                .map(Builds.Placement::explanation);
    }

    public VerificationPlan plan(PullRequest pullRequest, String baseOid, Commands commands) {
        Builds.Placement placement = builds.placementOf(pullRequest);
        return new VerificationPlan(
                baseOid, commands.format(), commands.verify(), placement.confinement(), placement.explanation());
    }

    /** What a person can do about a head that fails before any fix. */
    public String advice(PullRequest pullRequest, RepositoryRules rules, Verification.Failed failure) {
        String source = Stream.concat(rules.commands().format().stream(), rules.commands().verify().stream())
                .filter(command -> command.text().equals(failure.command()))
                .map(command -> "The command comes from %s. ".formatted(command.source()))
                .findFirst()
                .orElse("");
        return "%sMend the build, or set `verify` in .github/reviewloop.yml. If it fails only on this machine, these may help: %s."
                .formatted(source, String.join("; ", settingsThatMayHelp(pullRequest)));
    }

    private List<String> settingsThatMayHelp(PullRequest pullRequest) {
        Confinement confinement = builds.placementOf(pullRequest).confinement();
        List<String> settings = new ArrayList<>();
        settings.add(
                pullRequest.fork()
                        ? "reviewloop.verify.fork-env, for variables"
                        : "reviewloop.verify.env, for variables");
        settings.add("reviewloop.verify.timeout");
        if (!builds.policyOf(pullRequest).network()) {
            settings.add("reviewloop.verify.network, which is off");
        }
        if (confinement == Confinement.CONTAINER) {
            settings.add("reviewloop.verify.image, for tools");
        }
        if (confinement != Confinement.NONE && !pullRequest.fork()) {
            settings.add(
                    "reviewloop.verify.files, since a confined build sees no home files such as ~/.m2/settings.xml or ~/.npmrc");
            settings.add("reviewloop.verify.mode=host, to build unconfined");
        }
        settings.add("reviewloop.verify.mode=ci, to let the checks judge");
        return settings;
    }

    /**
     * Checks, formats and verifies {@code tree}. What the formatter does to files that are as in {@code head} is dropped.
     *
     * @throws Problem if there are commands, and a {@link #refusal} to run them
     */
    public Verification verify(
            Worktree worktree, String head, String tree, PullRequest pullRequest, RepositoryRules rules) {
        // Edits that are each harmless can add up to a link that leaves the worktree.
        Optional<Verification> stopped = check(worktree, head, tree, rules);
        if (stopped.isPresent()) {
            return stopped.get();
        }
        if (leavesToChecks(pullRequest)
                || (rules.format().isEmpty() && rules.verify().isEmpty())) {
            return new Verification.Passed(tree, List.of(), "");
        }
        worktree.restore(tree);
        worktree.detachGit(head, tree);
        try (Shell shell = builds.open(worktree, pullRequest)) {
            return formatAndVerify(new Run(shell, worktree, pullRequest), worktree, head, tree, rules);
        }
    }

    private Verification formatAndVerify(Run run, Worktree worktree, String head, String tree, RepositoryRules rules) {
        Optional<Verification> failure = run.all(rules.format());
        if (failure.isPresent()) {
            return failure.get();
        }
        String formatted = rules.format().isEmpty()
                ? tree
                : worktree.keepOnly(tree, worktree.mirror().stats(head, tree));
        Optional<Verification> stopped =
                formatted.equals(tree) ? Optional.empty() : check(worktree, head, formatted, rules);
        return stopped.or(() -> run.all(rules.verify()))
                .orElseGet(() -> new Verification.Passed(formatted, rules.verify(), run.log()));
    }

    private Optional<Verification> check(Worktree worktree, String from, String to, RepositoryRules rules) {
        return from.equals(to)
                ? Optional.empty()
                : guard.objectionTo(worktree.mirror().inspect(from, to), rules).map(Verification.Stopped::new);
    }

    /** The commands of one verification, which share a time limit and a log. */
    private final class Run {
        private final Shell shell;
        private final Path folder;
        private final Duration timeout;
        private final long deadline;
        private final CleanEnvironment masked;
        private final StringBuilder log = new StringBuilder();

        Run(Shell shell, Worktree worktree, PullRequest pullRequest) {
            this.shell = shell;
            this.folder = worktree.folder();
            this.timeout = builds.policyOf(pullRequest).timeout();
            this.deadline = System.nanoTime() + timeout.toNanos();
            this.masked = new CleanEnvironment(
                    Map.of(),
                    Stream.concat(builds.passedOn(pullRequest).stream(), secrets.get().stream())
                            .toList());
        }

        /** The first failure, if any. */
        Optional<Verification> all(List<String> commands) {
            for (String command : commands) {
                Program.Result result = one(command);
                String output = readable(result.out().text());
                log.append("$ %s\n%s\n".formatted(command, output));
                if (!result.succeeded()) {
                    String ending = result.timedOut()
                            ? "Stopped after %s (reviewloop.verify.timeout).".formatted(Prose.duration(timeout))
                            : "Exit code " + result.exitCode() + ".";
                    return Optional.of(new Verification.Failed(command, (output + "\n" + ending).strip()));
                }
            }
            return Optional.empty();
        }

        String log() {
            return Prose.tail(log.toString().strip(), LOG_LENGTH);
        }

        private Program.Result one(String command) {
            try {
                return shell.run(command, Duration.ofNanos(deadline - System.nanoTime()));
            } catch (IOException e) {
                throw Problem.invalid(
                        "The repository's commands cannot be started (%s). They need a POSIX shell on the service's PATH, and what confined them when the service started."
                                .formatted(readable(String.valueOf(e.getMessage()))));
            }
        }

        /** A log may be posted on the pull request, so it shows neither the operator's values nor the worktree's place. */
        private String readable(String output) {
            String plain = COLOUR.matcher(output).replaceAll("").replace(folder.toString(), ".");
            return Prose.tail(
                    CONFINED_WORKTREE
                            .matcher(masked.redact(plain))
                            .replaceAll(".")
                            .stripTrailing(),
                    LOG_LENGTH);
        }
    }
}
