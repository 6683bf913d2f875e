package io.reviewloop.ui.doctor;

import io.reviewloop.access.RepositoriesWithLoops;
import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.secrets.KnownSecrets;
import io.reviewloop.platform.secrets.SecretMasker;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Runs the set-up checks for an operator, and keeps this node's latest results. Some checks take minutes. */
@Service
public class SetUpService {
    private static final Logger log = LoggerFactory.getLogger(SetUpService.class);

    /** {@code results} grows while the checks are {@code running}. */
    public record Report(Instant startedAt, boolean running, List<DoctorResult> results) {
        public long count(DoctorResult.Level level) {
            return results.stream().filter(result -> result.level() == level).count();
        }
    }

    private final ExecutorService executor =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "set-up-checks"));
    private final List<DoctorResult> results = new ArrayList<>();
    private final ServiceChecks checks;
    private final RepositoriesWithLoops loops;
    private final KnownSecrets secrets;
    private final Clock clock;
    private @Nullable Instant startedAt;
    private boolean running;

    SetUpService(ServiceChecks checks, RepositoriesWithLoops loops, KnownSecrets secrets, Clock clock) {
        this.checks = checks;
        this.loops = loops;
        this.secrets = secrets;
        this.clock = clock;
    }

    /** Whether the requester is an operator of a service that has no loops yet. */
    public boolean isFirstRun(Requester requester) {
        return requester.isOperator() && loops.repositories().isEmpty();
    }

    /** The first call starts the checks that cost nothing. */
    public synchronized Report get(Requester requester) {
        requester.requireOperator(Permission.READ);
        return new Report(startedAt == null ? start(null, false) : startedAt, running, List.copyOf(results));
    }

    /** {@code pullRequest} may be blank. */
    public synchronized void checkAgain(Requester requester, String pullRequest, boolean tryWorker) {
        requester.requireOperator(Permission.WRITE);
        if (running) {
            throw Problem.conflict("The checks are still running. Wait until they have finished.");
        }
        start(pullRequest.isBlank() ? null : pullRequest.strip(), tryWorker);
    }

    private Instant start(@Nullable String pullRequest, boolean tryWorker) {
        results.clear();
        running = true;
        startedAt = clock.instant();
        executor.execute(() -> run(pullRequest, tryWorker));
        return startedAt;
    }

    private void run(@Nullable String pullRequest, boolean tryWorker) {
        try {
            checks.run(pullRequest, tryWorker, this::add);
        } catch (RuntimeException e) {
            if (!executor.isShutdown()) {
                log.error("The set-up checks failed", e);
            }
            add(DoctorResult.failure(
                    "checks",
                    "The checks stopped early, because of an unexpected error.",
                    "Try again. The service's log has the details."));
        } finally {
            finish();
        }
    }

    /** A result can quote the output of a worker or of git. */
    private synchronized void add(DoctorResult result) {
        var masker = new SecretMasker(secrets.values());
        results.add(new DoctorResult(
                result.check(), result.level(), masker.mask(result.message()), masker.mask(result.remedy())));
    }

    private synchronized void finish() {
        running = false;
    }

    @PreDestroy
    void stop() {
        executor.shutdownNow();
    }
}
