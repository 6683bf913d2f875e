package io.reviewloop;

import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.loop.LoopService;
import java.util.List;
import java.util.Optional;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        int status = ReviewLoopCommand.with(Main::serve).execute(arguments);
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
}
