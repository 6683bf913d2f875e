package io.reviewloop;

import io.reviewloop.config.GuardFile;
import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.doctor.ConfinementCheck;
import io.reviewloop.doctor.CredentialCheck;
import io.reviewloop.doctor.DatabaseCheck;
import io.reviewloop.doctor.PullRequestCheck;
import io.reviewloop.doctor.WorkerCheck;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.LocalAllowances;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.OwnAccounts;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Mirrors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Puts together what {@code serve} would, on a throw-away folder, and has each part examined. */
public final class Doctor {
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
            List<String> arguments, @Nullable String pullRequest, Path scratch, Consumer<Diagnosis> report)
            throws IOException {
        Doctor doctor;
        try {
            doctor = new Doctor(arguments, scratch, report);
        } catch (Problem e) {
            report.accept(Diagnosis.failure("settings", e));
            return Optional.empty();
        }
        report.accept(Diagnosis.ok("settings", "Every setting is known and valid."));
        report.accept(DatabaseCheck.of(doctor.environment, doctor.settings.dataFolder(), scratch));
        doctor.confinement(doctor.gitAndGitHub(pullRequest));
        doctor.worker();
        return Optional.of(doctor.settings.dataFolder());
    }

    private Optional<PullRequest> gitAndGitHub(@Nullable String pasted) throws IOException {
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
        return new PullRequestCheck(githubs, mirrors, settings.limits().privacy()).examine(pasted, report);
    }

    private void confinement(Optional<PullRequest> pullRequest) {
        try {
            Builds builds = BuildWiring.buildsIn(scratch, settings, environment);
            Builds.Placement placement = pullRequest
                    .map(builds::placementOf)
                    .orElseGet(() -> builds.place(settings.verify().general(), false));
            report.accept(new ConfinementCheck(builds, placement).examine());
        } catch (Problem e) {
            report.accept(Diagnosis.failure(ConfinementCheck.NAME, e));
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

    private void worker() {
        try {
            // With any worker, since a fault in it stops the start.
            GuardPolicy policy = settings.guard().read();
            if (settings.worker().kind() == WorkerSettings.Kind.EXTERNAL) {
                report.accept(Diagnosis.ok(
                        "worker", "An outside agent claims the tasks, so there is nothing to qualify here."));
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
        return Workers.withoutService(settings.worker(), policy, scratch.resolve(folder));
    }
}
