package io.reviewloop;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.loop.eval.Judge;
import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.startup.BackupRunner;
import io.reviewloop.startup.CoreConfiguration;
import io.reviewloop.startup.DoctorRunner;
import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsReader;
import io.reviewloop.startup.TrialService;
import io.reviewloop.ui.cli.CommandBackend;
import io.reviewloop.ui.doctor.DoctorRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFactory;
import io.reviewloop.workspace.confinement.DelegatedCgroup;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.boot.SpringApplication;
import org.springframework.context.support.GenericApplicationContext;

/** Connects the commands that run in their own process to the application. */
public class ApplicationBackend implements CommandBackend {
    @Override
    public Optional<LoopService> serve(List<String> settings, OperatorPrompt prompt) {
        // Detect the cgroups before the embedded database starts. It detaches from this process tree, and would then
        // look like an unrelated program.
        var unused = DelegatedCgroup.ofThisProcess();
        SpringApplication application = ReviewLoop.application();
        application.addInitializers(
                (GenericApplicationContext context) -> context.registerBean(OperatorPrompt.class, () -> prompt));
        try {
            return Optional.of(application.run(settings.toArray(String[]::new)).getBean(LoopService.class));
        } catch (RuntimeException reported) {
            // Spring has already reported the failure, through StartupFailureReporter if the cause is known.
            return Optional.empty();
        }
    }

    @Override
    public void withTrialService(List<String> settings, Path scratch, Consumer<TrialAccess> client) {
        var unused = DelegatedCgroup.ofThisProcess();
        var service = TrialService.start(ReviewLoop.application(), settings, scratch);
        try {
            client.accept(new TrialAccess(
                    service.getBean(DataFolder.class).path(),
                    service.getBean(OperatorToken.class).value(),
                    service.getBean(ForegroundRunStarter.class)));
        } finally {
            // An interrupted thread could not wait for the database to stop.
            Thread.interrupted();
            service.close();
        }
    }

    @Override
    public void checkSettings(List<String> settings) {
        var unused = SettingsReader.read(SettingSources.loadEnvironment(settings));
    }

    @Override
    public Judge openJudge(List<String> arguments, Path folder) {
        var environment = SettingSources.loadEnvironment(arguments);
        Settings settings = SettingsReader.read(environment);
        HostMachine machine = CoreConfiguration.createMachine(folder, settings, environment);
        // A score must be one worker's, so no fallback is used.
        Worker worker = WorkerFactory.standalone(
                        settings.worker(), settings.verify(), settings.guard().readPolicy(), machine, Clock.systemUTC())
                .create(settings.worker().effectiveKind());
        return new Judge(worker, settings.worker().declineChecks());
    }

    @Override
    public Optional<Path> runChecks(
            List<String> settings, DoctorRequest request, Path scratch, Consumer<DoctorResult> report)
            throws IOException {
        return DoctorRunner.examine(settings, request, scratch, report);
    }

    @Override
    public long backup(Path file, List<String> settings) {
        return BackupRunner.backup(file, settings);
    }

    @Override
    public long restore(Path file, List<String> settings, boolean move) {
        return BackupRunner.restore(file, settings, move);
    }
}
