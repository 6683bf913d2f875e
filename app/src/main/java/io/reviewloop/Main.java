package io.reviewloop;

import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.loop.LoopService;
import io.reviewloop.worker.Worker;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Only serve has Spring to set the log up. That of eval would go to standard output, among the results.
        if (arguments.length > 0 && arguments[0].equals("eval")) {
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        }
        int status = ReviewLoopCommand.with(Main::serve, Main::judge).execute(arguments);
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
}
