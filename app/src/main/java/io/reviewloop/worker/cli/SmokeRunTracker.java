package io.reviewloop.worker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.DigestUtils;

/**
 * Checks that this version of a CLI works with the configured models. A success is stored as a file, because it
 * applies only to this machine. A failure is cached only briefly, because signing in may fix it.
 */
public final class SmokeRunTracker {
    private static final Logger log = LoggerFactory.getLogger(SmokeRunTracker.class);
    private static final Duration FAILURE_CACHE_TIME = Duration.ofMinutes(1);

    /**
     * Why the CLI failed its smoke run.
     *
     * @param passedBefore whether any smoke test has ever passed with this data folder
     */
    record FailedRun(WorkerFailure failure, boolean passedBefore, Instant at) {}

    private final CliRunner cli;
    private final List<CliSmokeTest> smokeTests;
    private final Path passedFolder;
    private final Clock clock;

    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable FailedRun lastFailure;

    public SmokeRunTracker(CliWorker worker, Path passedFolder, Clock clock) {
        this.cli = worker.cli();
        this.smokeTests = CliSmokeTest.neededFor(worker.models());
        this.passedFolder = passedFolder;
        this.clock = clock;
    }

    /** Returns why the last check failed, if it did. Never blocks. */
    Optional<FailedRun> cachedFailure() {
        return Optional.ofNullable(lastFailure);
    }

    /**
     * Returns why the CLI must not be given a task now, if there is a reason. The version is read each time, because
     * the CLI can be updated while the service runs.
     */
    Optional<FailedRun> checkForFailure() {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for a smoke run");
        }
        try {
            FailedRun last = lastFailure;
            if (last == null || !clock.instant().isBefore(last.at().plus(FAILURE_CACHE_TIME))) {
                lastFailure = runSmokeTests();
            }
            return cachedFailure();
        } finally {
            lock.unlock();
        }
    }

    private @Nullable FailedRun runSmokeTests() {
        try {
            String version = cli.version();
            for (CliSmokeTest run : smokeTests) {
                runUnlessPassed(version, run);
            }
            return null;
        } catch (TaskFailedException e) {
            log.warn(
                    "{} cannot be used. {} {}",
                    cli.description().title(),
                    e.reason(),
                    TextFormat.truncate(TextFormat.oneLine(e.details().output()), 2000));
            return new FailedRun(e.details(), Files.isDirectory(passedFolder), clock.instant());
        }
    }

    private void runUnlessPassed(String version, CliSmokeTest run) throws TaskFailedException {
        CliEnvironment environment = cli.environment();
        String subject = "%s %s with %s"
                .formatted(
                        cli.description().title(),
                        version,
                        Optional.ofNullable(run.model().name())
                                .or(environment::defaultModel)
                                .orElse("its default model"));
        String key = "%s %s %s %s"
                .formatted(
                        subject,
                        run.model().reasoning(),
                        run.edits() ? "EDIT" : "READ",
                        environment.provider().orElse(""));
        Path passedFile = passedFolder.resolve(DigestUtils.md5DigestAsHex(key.getBytes(UTF_8)));
        if (Files.exists(passedFile)) {
            return;
        }
        try {
            run.runOrThrow(cli);
        } catch (TaskFailedException e) {
            String advice = e.details().isUnavailable() ? "" : cli.description().smokeRunAdvice();
            throw new TaskFailedException(
                    e.details().kind(),
                    "%s failed its smoke run. %s %s"
                            .formatted(subject, e.reason(), advice)
                            .strip(),
                    e.details().output());
        }
        log.info("{} passed its smoke run.", subject);
        try {
            Files.createDirectories(passedFolder);
            Files.writeString(passedFile, "%s passed at %s.\n".formatted(subject, TextFormat.time(clock.instant())));
        } catch (IOException e) {
            log.warn("The pass cannot be stored, so the smoke run will be made again: {}", e.toString());
        }
    }
}
