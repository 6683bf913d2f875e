package io.reviewloop;

import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.Diagnosis;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.startup.BackupRunner;
import io.reviewloop.startup.DoctorRunner;
import io.reviewloop.startup.OfflineJudge;
import io.reviewloop.ui.cli.BackupCommand;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.ui.doctor.DoctorRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.confinement.DelegatedCgroup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.boot.SpringApplication;
import org.springframework.context.support.GenericApplicationContext;
import picocli.CommandLine;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        HttpClientFactory.allowProxyCredentials();
        // Only serve has Spring to configure logging. Without this file, the other commands would log to standard
        // output, among their results.
        if (arguments.length > 0
                && List.of("eval", "doctor", "check", "backup", "restore").contains(arguments[0])) {
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        }
        if (arguments.length > 0 && List.of("serve", "doctor", "check").contains(arguments[0])) {
            exitIfProxyIsMalformed();
        }
        CommandLine commands = ReviewLoopCommand.create(Main::serve, Main::openJudge, Main::runChecks);
        int status = BackupCommand.addTo(commands, BackupRunner::backup, BackupRunner::restore)
                .execute(arguments);
        // Do not exit on success: after serve, the service's own threads keep the process alive.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static void exitIfProxyIsMalformed() {
        try {
            HttpClientFactory.ofProcess().proxies();
        } catch (Problem malformed) {
            System.err.println("ReviewLoop did not start. " + malformed.getMessage());
            System.exit(CommandLine.ExitCode.SOFTWARE);
        }
    }

    private static Optional<LoopService> serve(List<String> settings, Function<String, Optional<Boolean>> ask) {
        // Detect the cgroups before the embedded database starts. It detaches from this process tree, and would then
        // look like an unrelated program.
        var unused = DelegatedCgroup.ofThisProcess();
        SpringApplication application = ReviewLoop.application();
        application.addInitializers(
                (GenericApplicationContext context) -> context.registerBean(OperatorPrompt.class, () -> ask::apply));
        try {
            return Optional.of(application.run(settings.toArray(String[]::new)).getBean(LoopService.class));
        } catch (RuntimeException reported) {
            // Spring has already reported the failure, through StartupFailureReporter if the cause is known.
            return Optional.empty();
        }
    }

    private static Worker openJudge(List<String> settings, Path folder) {

        return OfflineJudge.open(settings, folder);
    }

    private static Optional<Path> runChecks(
            List<String> settings, DoctorRequest doctorRequest, Path scratch, Consumer<Diagnosis> report)
            throws IOException {
        return DoctorRunner.examine(settings, doctorRequest, scratch, report);
    }
}
