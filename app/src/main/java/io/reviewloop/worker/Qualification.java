package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Prose;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.worker.Worker.Failure;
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
 * Whether this version of Copilot CLI works with these models. A pass is stored as a file, since it is a fact about this
 * machine. A failure is only remembered for a moment, since signing in may mend it.
 */
public final class Qualification {
    private static final Logger log = LoggerFactory.getLogger(Qualification.class);
    private static final Duration FAILURE_STANDS = Duration.ofMinutes(1);

    /**
     * Why the CLI does not qualify.
     *
     * @param passedBefore whether any smoke run has ever passed with this data folder
     */
    record Obstacle(WorkerFailure failure, boolean passedBefore, Instant at) {}

    private final CopilotCli cli;
    private final List<SmokeRun> needed;
    private final Path passes;
    private final Clock clock;

    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Obstacle failed;

    public Qualification(CopilotWorker worker, Path passes, Clock clock) {
        this.cli = worker.cli();
        this.needed = SmokeRun.neededFor(worker.models());
        this.passes = passes;
        this.clock = clock;
    }

    /** Why the last check failed, if it did. This never waits. */
    Optional<Obstacle> knownObstacle() {
        return Optional.ofNullable(failed);
    }

    /** Why the CLI is not to be given a task now. The version is asked for each time, as it can change under us. */
    Optional<Obstacle> obstacle() {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while Copilot CLI was being tried");
        }
        try {
            Obstacle last = failed;
            if (last == null || !clock.instant().isBefore(last.at().plus(FAILURE_STANDS))) {
                failed = check();
            }
            return knownObstacle();
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Obstacle check() {
        try {
            String version = cli.version();
            for (SmokeRun run : needed) {
                qualify(version, run);
            }
            return null;
        } catch (Failure e) {
            log.warn(
                    "Copilot CLI does not qualify. {} {}",
                    e.reason(),
                    Prose.clip(Prose.oneLine(e.details().output()), 2000));
            return new Obstacle(e.details(), Files.isDirectory(passes), clock.instant());
        }
    }

    private void qualify(String version, SmokeRun run) throws Failure {
        CopilotEnvironment environment = cli.environment();
        String subject = "Copilot CLI %s with %s"
                .formatted(
                        version,
                        Optional.ofNullable(run.model().name())
                                .or(() -> environment.value("COPILOT_MODEL"))
                                .orElse("its default model"));
        String key = "%s %s %s %s"
                .formatted(
                        subject,
                        run.model().reasoning(),
                        run.access(),
                        environment.provider().orElse(""));
        Path pass = passes.resolve(DigestUtils.md5DigestAsHex(key.getBytes(UTF_8)));
        if (Files.exists(pass)) {
            return;
        }
        try {
            run.passWith(cli);
        } catch (Failure e) {
            throw new Failure(
                    e.details().kind(),
                    "%s failed its smoke run. %s".formatted(subject, e.reason()),
                    e.details().output());
        }
        log.info("{} passed its smoke run.", subject);
        try {
            Files.createDirectories(passes);
            Files.writeString(pass, "%s passed at %s.\n".formatted(subject, Prose.time(clock.instant())));
        } catch (IOException e) {
            log.warn("The pass cannot be stored, so the smoke run will be made again: {}", e.toString());
        }
    }
}
