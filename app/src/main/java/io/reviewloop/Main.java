package io.reviewloop;

import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.loop.LoopService;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Only serve has Spring to set the log up. That of eval or doctor would go to standard output, among the
        // results.
        if (arguments.length > 0 && List.of("eval", "doctor").contains(arguments[0])) {
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        }
        int status =
                ReviewLoopCommand.with(Main::serve, Main::judge, Main::examine).execute(arguments);
        // On success the service's own threads keep the process alive.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static Optional<LoopService> serve(List<String> settings) {
        try {
            return Optional.of(ReviewLoop.application()
                    .run(settings.toArray(String[]::new))
                    .getBean(LoopService.class));
        } catch (RuntimeException reported) {
            // Spring has logged it, through StartupFailures where the cause is known.
            return Optional.empty();
        }
    }

    private static Worker judge(List<String> settings, Path folder) {

        return OfflineJudge.open(settings, folder);
    }

    private static Optional<Path> examine(
            List<String> settings, @Nullable String pullRequest, Path scratch, Consumer<Diagnosis> report)
            throws IOException {
        return Doctor.examine(settings, pullRequest, scratch, report);
    }
}
