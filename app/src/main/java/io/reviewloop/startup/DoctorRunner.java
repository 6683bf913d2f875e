package io.reviewloop.startup;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.auth.OwnAccounts;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubConfiguration;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.InMemoryRateLimitStore;
import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.loop.commit.CommitConfiguration;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.ui.doctor.CommandWorkerCheck;
import io.reviewloop.ui.doctor.ConfinementCheck;
import io.reviewloop.ui.doctor.CredentialCheck;
import io.reviewloop.ui.doctor.DatabaseCheck;
import io.reviewloop.ui.doctor.DoctorRequest;
import io.reviewloop.ui.doctor.ModelWorkerCheck;
import io.reviewloop.ui.doctor.PullRequestCheck;
import io.reviewloop.ui.doctor.RepositoryCheck;
import io.reviewloop.ui.doctor.ReviewersCheck;
import io.reviewloop.ui.doctor.WorkerCheck;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFactory;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.cli.InstalledCli;
import io.reviewloop.worker.model.ModelWorker;
import io.reviewloop.workspace.build.BuildConfiguration;
import io.reviewloop.workspace.build.BuildVerifier;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Creates the same components as {@code serve}, in a temporary folder, and runs a check on each. */
public final class DoctorRunner {
    /** A placeholder repository that matches no verify profile. */
    private static final BuildTarget LOCAL_CHECKOUT = new BuildTarget("-/checkout", "", 0, false);

    private static final DoctorResult VALID_SETTINGS = DoctorResult.ok("settings", "Every setting is known and valid.");

    private record CheckedPullRequest(Snapshot snapshot, GitMirror mirror) {
        PullRequest pullRequest() {
            return snapshot.pullRequest();
        }
    }

    private final ConfigurableEnvironment environment;
    private final Settings settings;
    private final Clock clock;
    private final Path scratch;
    private final Consumer<DoctorResult> report;

    DoctorRunner(
            ConfigurableEnvironment environment,
            Settings settings,
            Clock clock,
            Path scratch,
            Consumer<DoctorResult> report) {
        this.environment = environment;
        this.settings = settings;
        this.clock = clock;
        this.scratch = scratch;
        this.report = report;
    }

    /** Runs the checks and returns the configured data folder. Returns empty if the settings cannot be read. */
    public static Optional<Path> examine(
            List<String> arguments, DoctorRequest doctorRequest, Path scratch, Consumer<DoctorResult> report)
            throws IOException {
        DoctorRunner doctor;
        try {
            ConfigurableEnvironment environment = SettingSources.loadEnvironment(arguments);
            doctor =
                    new DoctorRunner(environment, SettingsReader.read(environment), Clock.systemUTC(), scratch, report);
        } catch (Problem e) {
            report.accept(DoctorResult.failure("settings", e));
            return Optional.empty();
        }
        if (doctorRequest instanceof DoctorRequest.SetUp setUp) {
            doctor.setUp(setUp.pullRequest());
        } else if (doctorRequest instanceof DoctorRequest.Checkout checkout) {
            doctor.checkout(checkout);
        }
        return Optional.of(doctor.settings.dataFolder());
    }

    private void setUp(@Nullable String pullRequestText) throws IOException {
        report.accept(VALID_SETTINGS);
        report.accept(DatabaseCheck.run(environment, settings.dataFolder(), scratch));
        checkWorker(checkAccessAndBuilds(pullRequestText).orElse(null));
        reportOtherWorkers();
    }

    /** A service that is running has valid settings and an open database. */
    void checkRunningService(@Nullable String pullRequestText, Worker worker, boolean tryWorker) throws IOException {
        report.accept(VALID_SETTINGS);
        report.accept(DoctorResult.ok("database", "The service has opened its database."));
        Optional<PullRequest> pullRequest = checkAccessAndBuilds(pullRequestText);
        if (tryWorker) {
            checkWorker(pullRequest.orElse(null));
        } else {
            report.accept(WorkerCheck.withoutTrial(worker));
        }
        reportOtherWorkers();
    }

    private void reportOtherWorkers() {
        InstalledCli.findUnused(settings.worker())
                .forEach(cli -> report.accept(DoctorResult.ok("other worker", cli.describeHowToEnable())));
    }

    private Optional<PullRequest> checkAccessAndBuilds(@Nullable String pullRequestText) throws IOException {
        Optional<CheckedPullRequest> found = checkGitAndGitHub(pullRequestText);
        if (found.isPresent() && !settings.verify().profiles().isEmpty()) {
            // The names that each id has had are in the service's database, which may not be running.
            report.accept(DoctorResult.skipped(
                    "profile",
                    "These checks choose the verify profile by the name %s. The service follows the repository's id, so it may choose another profile if a repository was renamed, moved or recreated."
                            .formatted(found.get().pullRequest().ref().repository())));
        }
        Optional<BuildVerifier> verifier =
                verifier(found.map(each -> BuildTarget.of(each.pullRequest())).orElse(LOCAL_CHECKOUT));
        if (found.isPresent() && verifier.isPresent()) {
            checkBaseBranch(found.get(), verifier.get());
        }
        return found.map(CheckedPullRequest::pullRequest);
    }

    private void checkBaseBranch(CheckedPullRequest checked, BuildVerifier verifier) {
        try {
            CommitId tip = checked.mirror().remote().fetch(checked.pullRequest().baseBranch());
            new RepositoryCheck(verifier, checked.mirror(), tip, BuildTarget.of(checked.pullRequest()))
                    .checkConfiguration(report)
                    .map(repository ->
                            repository.reviewers().over(settings.limits().reviewers()))
                    .ifPresent(roles -> new ReviewersCheck(checked.snapshot(), roles).run(report));
        } catch (GitException | GitHubException | DiskSpace.DiskFullException e) {
            report.accept(DoctorResult.failure("repository file", e));
        }
    }

    private void checkout(DoctorRequest.Checkout checkout) {
        if (!Files.isDirectory(checkout.folder())) {
            report.accept(DoctorResult.failure(
                    "checkout",
                    "There is no folder %s.".formatted(checkout.folder()),
                    "Name the folder of a checkout."));
            return;
        }
        try {
            LocalRepositoryCopy copy = LocalRepositoryCopy.ofWorkingFiles(checkout.folder(), scratch);
            verifier(LOCAL_CHECKOUT)
                    .map(verifier -> new RepositoryCheck(verifier, copy.mirror(), copy.commit(), LOCAL_CHECKOUT))
                    .ifPresent(check -> check.checkConfiguration(report)
                            .filter(rules -> checkout.run())
                            .ifPresent(rules -> check.runCommands(rules, report)));
        } catch (Problem | GitException | DiskSpace.DiskFullException e) {
            report.accept(DoctorResult.failure("checkout", e));
        }
        if (settings.worker().effectiveKind() == WorkerSettings.Kind.COMMAND) {
            checkWorker(null);
        }
    }

    private Optional<CheckedPullRequest> checkGitAndGitHub(@Nullable String pullRequestText) throws IOException {
        UserCredential credential = GitHubConfiguration.createCredential(settings.github(), environment, scratch);
        GitHubClientRegistry githubs;
        try {
            githubs = new GitHubConfiguration()
                    .gitHubs(
                            settings.github(), credential, new InMemoryRateLimitStore(), OwnAccounts.inMemory(), clock);
        } catch (Problem e) {
            report.accept(DoctorResult.failure("app", e));
            return Optional.empty();
        }
        GitMirrorManager mirrors = null;
        try {
            mirrors = new GitMirrorManager(scratch, settings.github().web(), githubs::gitToken);
            report.accept(DoctorResult.ok("git", "git is on the PATH, and recent enough."));
            checkSigning(githubs);
        } catch (Problem e) {
            report.accept(DoctorResult.failure("git", e));
        }
        boolean needsUser = settings.worker().kind() == WorkerSettings.Kind.CODING_AGENT;
        if (!new CredentialCheck(
                                githubs,
                                credential,
                                needsUser,
                                settings.status().enabled(),
                                settings.limits().reviewers())
                        .run(report)
                || mirrors == null
                || pullRequestText == null) {
            report.accept(DoctorResult.skipped(
                    "permissions",
                    "Permissions differ by repository, so this check needs a pull request, git and a working token."));
            return Optional.empty();
        }
        GitMirrorManager opened = mirrors;
        return new PullRequestCheck(githubs, opened, settings.limits().privacy())
                .run(pullRequestText, report)
                .map(snapshot -> new CheckedPullRequest(
                        snapshot, opened.of(snapshot.pullRequest().ref())));
    }

    /** Reports how the target's builds would be confined. Returns empty if the build settings are invalid. */
    private Optional<BuildVerifier> verifier(BuildTarget target) {
        try {
            BuildLauncher builds = BuildConfiguration.createBuilds(
                    CoreConfiguration.createMachine(scratch, settings, environment),
                    settings.verify(),
                    settings.dataFolder(),
                    environment);
            report.accept(new ConfinementCheck(builds, builds.placementOf(target)).run());
            return Optional.of(new BuildVerifier(builds, List::of));
        } catch (Problem e) {
            report.accept(DoctorResult.failure(ConfinementCheck.NAME, e));
            return Optional.empty();
        }
    }

    private void checkSigning(GitHubClientRegistry githubs) throws IOException {
        if (!settings.commit().signing().isSet()) {
            return;
        }
        try {
            // Creating the committer tests the signing key.
            new CommitConfiguration().committer(settings.commit(), githubs, environment);
            report.accept(DoctorResult.ok("signing", "The key signed a test commit."));
        } catch (Problem e) {
            report.accept(DoctorResult.failure("signing", e));
        }
    }

    private void checkWorker(@Nullable PullRequest pullRequest) {
        GuardPolicy policy;
        try {
            // An invalid policy prevents the service from starting, whichever worker it has.
            policy = settings.guard().readPolicy();
        } catch (Problem e) {
            report.accept(DoctorResult.failure("worker", e));
            return;
        }
        checkWorker(settings.worker().effectiveKind(), policy, pullRequest, report);
        for (WorkerSettings.Kind kind : settings.worker().fallback()) {
            Consumer<DoctorResult> asFallback = result -> report.accept(new DoctorResult(
                    "fallback", result.level(), kind.label() + ": " + result.message(), result.remedy()));
            if (kind == WorkerSettings.Kind.RULES) {
                asFallback.accept(DoctorResult.ok("worker", "It needs no set-up, and leaves most findings to you."));
            } else {
                checkWorker(kind, policy, pullRequest, asFallback);
            }
        }
    }

    private void checkWorker(
            WorkerSettings.Kind kind,
            GuardPolicy policy,
            @Nullable PullRequest pullRequest,
            Consumer<DoctorResult> results) {
        try {
            switch (kind) {
                case EXTERNAL ->
                    results.accept(DoctorResult.ok(
                            "worker", "An external agent claims the tasks, so there is no worker to check here."));
                case MODEL ->
                    ModelWorkerCheck.run((ModelWorker) createWorker(kind, policy, "worker"), scratch)
                            .forEach(results);
                case COMMAND ->
                    results.accept(CommandWorkerCheck.run(
                            createWorker(kind, policy, "worker"), pullRequest, scratch.resolve("trial")));
                default ->
                    WorkerCheck.run(
                            createWorker(kind, policy, "worker"),
                            () -> createWorker(
                                    kind,
                                    GuardPolicyParser.parse("the trial policy", WorkerCheck.TRIAL_POLICY),
                                    "trial"),
                            results);
            }
        } catch (Problem e) {
            results.accept(DoctorResult.failure("worker", e));
        }
    }

    private Worker createWorker(WorkerSettings.Kind kind, GuardPolicy policy, String folder) {
        return WorkerFactory.standalone(
                        settings.worker(),
                        settings.verify(),
                        policy,
                        CoreConfiguration.createMachine(
                                scratch.resolve(folder).resolve(kind.label()), settings, environment),
                        clock)
                .create(kind);
    }
}
