package io.reviewloop.startup;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.ui.doctor.ServiceChecks;
import io.reviewloop.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/** Gives {@link DoctorRunner} the running service's settings and a temporary folder. */
@Component
record RunningServiceChecks(ConfigurableEnvironment environment, Settings settings, Worker worker, Clock clock)
        implements ServiceChecks {
    @Override
    public void run(@Nullable String pullRequest, boolean tryWorker, Consumer<DoctorResult> report) {
        try {
            Path scratch = Files.createTempDirectory("reviewloop-doctor");
            try {
                new DoctorRunner(environment, settings, clock, scratch, report)
                        .checkRunningService(pullRequest, worker, tryWorker);
            } finally {
                FileSystemUtils.deleteRecursively(scratch);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
