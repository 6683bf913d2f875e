package io.reviewloop;

import io.reviewloop.backup.Backups;
import io.reviewloop.cli.BackupCommand;
import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.doctor.Examination;
import io.reviewloop.facade.LoopService;
import io.reviewloop.http.HttpClients;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Problem;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Cgroups;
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
        HttpClients.allowProxyCredentials();
        // Only serve has Spring to set the log up. Another command's would go to standard output, among the results.
        if (arguments.length > 0
                && List.of("eval", "doctor", "check", "backup", "restore").contains(arguments[0])) {
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        }
        if (arguments.length > 0 && List.of("serve", "doctor", "check").contains(arguments[0])) {
            exitIfProxyIsMalformed();
        }
        CommandLine commands = ReviewLoopCommand.with(Main::serve, Main::judge, Main::examine);
        int status =
                BackupCommand.addTo(commands, Backups::backup, Backups::restore).execute(arguments);
        // On success the service's own threads keep the process alive.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static void exitIfProxyIsMalformed() {
        try {
            HttpClients.ofProcess().proxies();
        } catch (Problem malformed) {
            System.err.println("ReviewLoop did not start. " + malformed.getMessage());
            System.exit(CommandLine.ExitCode.SOFTWARE);
        }
    }

    private static Optional<LoopService> serve(List<String> settings, Function<String, Optional<Boolean>> ask) {
        // Before the embedded database starts: it leaves the process tree, and would pass for another program.
        var unused = Cgroups.ofThisProcess();
        SpringApplication application = ReviewLoop.application();
        application.addInitializers(
                (GenericApplicationContext context) -> context.registerBean(Operator.class, () -> ask::apply));
        try {
            return Optional.of(application.run(settings.toArray(String[]::new)).getBean(LoopService.class));
        } catch (RuntimeException reported) {
            // Spring has logged it, through StartupFailures where the cause is known.
            return Optional.empty();
        }
    }

    private static Worker judge(List<String> settings, Path folder) {

        return OfflineJudge.open(settings, folder);
    }

    private static Optional<Path> examine(
            List<String> settings, Examination examination, Path scratch, Consumer<Diagnosis> report)
            throws IOException {
        return Doctor.examine(settings, examination, scratch, report);
    }
}
