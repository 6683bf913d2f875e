package io.reviewloop;

import io.reviewloop.config.GuardFile;
import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.doctor.CommandWorkerCheck;
import io.reviewloop.doctor.ConfinementCheck;
import io.reviewloop.doctor.CredentialCheck;
import io.reviewloop.doctor.DatabaseCheck;
import io.reviewloop.doctor.Examination;
import io.reviewloop.doctor.PullRequestCheck;
import io.reviewloop.doctor.RepositoryCheck;
import io.reviewloop.doctor.WorkerCheck;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.LocalAllowances;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.OwnAccounts;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.BuildTarget;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Disk;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.LocalCopy;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Puts together what {@code serve} would, on a throw-away folder, and has each part examined. */
public final class Doctor {
    /** Stands for a repository that no profile names. */
    private static final BuildTarget LOCAL = new BuildTarget("-/checkout", "", 0, false);

    private record Found(PullRequest pullRequest, Mirror mirror) {}

    private final ConfigurableEnvironment environment;
    private final Settings settings;
    private final Path scratch;
    private final Consumer<Diagnosis> report;

    private Doctor(List<String> arguments, Path scratch, Consumer<Diagnosis> report) {
        this.environment = SettingSources.with(arguments);
        this.settings = SettingsReader.read(environment);
        this.scratch = scratch;
        this.report = report;
    }

    /** Gives the data folder, unless the settings cannot be read. */
    public static Optional<Path> examine(
            List<String> arguments, Examination examination, Path scratch, Consumer<Diagnosis> report)
            throws IOException {
        Doctor doctor;
        try {
            doctor = new Doctor(arguments, scratch, report);
        } catch (Problem e) {
            report.accept(Diagnosis.failure("settings", e));
            return Optional.empty();
        }
        if (examination instanceof Examination.SetUp setUp) {
            doctor.setUp(setUp.pullRequest());
        } else if (examination instanceof Examination.Checkout checkout) {
            doctor.checkout(checkout);
        }
        return Optional.of(doctor.settings.dataFolder());
    }

    private void setUp(@Nullable String pasted) throws IOException {
        report.accept(Diagnosis.ok("settings", "Every setting is known and valid."));
        report.accept(DatabaseCheck.of(environment, settings.dataFolder(), scratch));
        Optional<Found> found = gitAndGitHub(pasted);
        if (found.isPresent() && !settings.verify().profiles().isEmpty()) {
            // The names that each id has had are in the service's database, which may not be running.
            report.accept(Diagnosis.skipped(
                    "profile",
                    "These checks choose the verify profile by the name %s. The service follows the repository's id, so it may choose another profile if a repository was renamed, moved or recreated."
                            .formatted(found.get().pullRequest().ref().repository())));
        }
        Optional<Verifier> verifier =
                verifier(found.map(each -> BuildTarget.of(each.pullRequest())).orElse(LOCAL));
        if (found.isPresent() && verifier.isPresent()) {
            baseBranch(found.get(), verifier.get());
        }
        worker(found.map(Found::pullRequest).orElse(null));
    }

    private void baseBranch(Found found, Verifier verifier) {
        try {
            CommitId tip = found.mirror().remote().fetch(found.pullRequest().baseBranch());
            new RepositoryCheck(verifier, found.mirror(), tip, BuildTarget.of(found.pullRequest())).examine(report);
        } catch (GitException | GitHubException | Disk.Full e) {
            report.accept(Diagnosis.failure("repository file", e));
        }
    }

    private void checkout(Examination.Checkout checkout) {
        if (!Files.isDirectory(checkout.folder())) {
            report.accept(Diagnosis.failure(
                    "checkout",
                    "There is no folder %s.".formatted(checkout.folder()),
                    "Name the folder of a checkout."));
            return;
        }
        try {
            LocalCopy copy = LocalCopy.ofWorkingFiles(checkout.folder(), scratch);
            verifier(LOCAL)
                    .map(verifier -> new RepositoryCheck(verifier, copy.mirror(), copy.commit(), LOCAL))
                    .ifPresent(check -> check.examine(report)
                            .filter(rules -> checkout.run())
                            .ifPresent(rules -> check.run(rules, report)));
        } catch (Problem | GitException | Disk.Full e) {
            report.accept(Diagnosis.failure("checkout", e));
        }
        if (settings.worker().usesCommand()) {
            worker(null);
        }
    }

    private Optional<Found> gitAndGitHub(@Nullable String pasted) throws IOException {
        Credential credential = GitHubWiring.credentialFor(settings, environment, scratch);
        GitHubs githubs;
        try {
            githubs = new GitHubWiring()
                    .gitHubs(settings, credential, new LocalAllowances(), OwnAccounts.inMemory(), Clock.systemUTC());
        } catch (Problem e) {
            report.accept(Diagnosis.failure("app", e));
            return Optional.empty();
        }
        Mirrors mirrors = null;
        try {
            mirrors = new Mirrors(scratch, settings.github().web(), githubs::gitToken);
            report.accept(Diagnosis.ok("git", "git is on the PATH, and recent enough."));
            signing(githubs);
        } catch (Problem e) {
            report.accept(Diagnosis.failure("git", e));
        }
        boolean needsUser = settings.worker().kind() == WorkerSettings.Kind.CODING_AGENT;
        if (!new CredentialCheck(githubs, credential, needsUser).examine(report) || mirrors == null || pasted == null) {
            report.accept(Diagnosis.skipped(
                    "permissions",
                    "They differ by repository, so this takes a pull request, git and a token that works."));
            return Optional.empty();
        }
        Mirrors opened = mirrors;
        return new PullRequestCheck(githubs, opened, settings.limits().privacy())
                .examine(pasted, report)
                .map(pullRequest -> new Found(pullRequest, opened.of(pullRequest.ref())));
    }

    /** Reports how the target's builds would be confined. Empty if the settings for builds have a fault. */
    private Optional<Verifier> verifier(BuildTarget target) {
        try {
            Builds builds = BuildWiring.buildsOn(
                    BuildWiring.machineWith(scratch, settings, environment), settings, environment);
            report.accept(new ConfinementCheck(builds, builds.placementOf(target)).examine());
            return Optional.of(new Verifier(builds, new DiffCheck(List::of)::objectionTo, List::of));
        } catch (Problem e) {
            report.accept(Diagnosis.failure(ConfinementCheck.NAME, e));
            return Optional.empty();
        }
    }

    private void signing(GitHubs githubs) throws IOException {
        if (!settings.commit().signing().isSet()) {
            return;
        }
        try {
            // Making it tries the key.
            new CommitWiring().committer(settings, githubs, environment);
            report.accept(Diagnosis.ok("signing", "The key signed a throw-away commit."));
        } catch (Problem e) {
            report.accept(Diagnosis.failure("signing", e));
        }
    }

    private void worker(@Nullable PullRequest pullRequest) {
        try {
            // With any worker, since a fault in it stops the start.
            GuardPolicy policy = settings.guard().read();
            if (settings.worker().kind() == WorkerSettings.Kind.EXTERNAL) {
                report.accept(Diagnosis.ok(
                        "worker", "An outside agent claims the tasks, so there is nothing to qualify here."));
                return;
            }
            if (settings.worker().usesCommand()) {
                report.accept(CommandWorkerCheck.examine(
                        workerUnder(policy, "worker"), pullRequest, scratch.resolve("trial")));
                return;
            }
            WorkerCheck.examine(
                    workerUnder(policy, "worker"),
                    () -> workerUnder(GuardFile.parse("the trial policy", WorkerCheck.TRIAL_POLICY), "trial"),
                    report);
        } catch (Problem e) {
            report.accept(Diagnosis.failure("worker", e));
        }
    }

    private Worker workerUnder(GuardPolicy policy, String folder) {
        return Workers.withoutService(
                settings, policy, BuildWiring.machineWith(scratch.resolve(folder), settings, environment));
    }
}
