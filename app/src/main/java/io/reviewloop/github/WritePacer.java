package io.reviewloop.github;

import io.reviewloop.model.Allowances;
import io.reviewloop.model.Allowances.Turn;
import io.reviewloop.model.Allowances.Waiter;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequestRef;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Lets one credential's mutations out, on whichever node, as {@link Pacing} decides. */
public final class WritePacer {
    private static final Logger log = LoggerFactory.getLogger(WritePacer.class);

    /** GitHub gives up on a call after ten seconds. A write that outlasts its lease only overlaps with the next. */
    private static final Duration LEASE = Duration.ofSeconds(15);

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration SHORTEST_NAP = Duration.ofMillis(20);
    private static final Duration THREAD_MAY_BE_LATE = Duration.ofSeconds(1);
    private static final Duration TIMER_MAY_BE_LATE = Duration.ofSeconds(30);

    /** With no gap, writes take no turns and may overlap. */
    public record Limits(Duration gap, int perMinute, int perHour) {}

    private final String credential;
    private final Limits limits;
    private final Allowances allowances;
    private final Clock clock;

    WritePacer(String credential, Limits limits, Allowances allowances, Clock clock) {
        this.credential = credential;
        this.limits = limits;
        this.allowances = allowances;
        this.clock = clock;
    }

    /** A short wait is sat out here. A longer one is thrown, and the pull request's place in the queue is kept. */
    <T> T inTurn(PullRequestRef ref, Supplier<T> write) {
        var lease = UUID.randomUUID();
        Instant patientUntil = clock.instant().plus(PATIENCE);
        Pacing.Verdict verdict;
        do {
            verdict = allowances.atDesk(credential, desk -> ask(desk, ref, lease, patientUntil));
            if (verdict instanceof Pacing.Later later) {
                throw paced(later);
            }
            if (verdict instanceof Pacing.Soon soon) {
                napUntil(soon.at());
            }
        } while (verdict instanceof Pacing.Soon);
        try {
            return write.get();
        } finally {
            release(lease);
        }
    }

    private Pacing.Verdict ask(Allowances.Desk desk, PullRequestRef ref, UUID lease, Instant patientUntil) {
        Instant now = clock.instant();
        desk.tidy(now.minus(Pacing.HOUR), now);
        List<Waiter> waiters = desk.waiters();
        var arrival = new Waiter(ref.repository().toLowerCase(Locale.ROOT), ref.number(), now, true, now);
        Waiter asker = waiters.stream().filter(arrival::isFor).findFirst().orElse(arrival);
        boolean carefree = waiters.isEmpty() && desk.countWrites() < Pacing.carefreeWrites(limits);
        Pacing.Verdict verdict = new Pacing(limits, desk.turn(), carefree ? List.of() : desk.writes(), waiters)
                .decide(asker, now, patientUntil);
        if (verdict instanceof Pacing.Soon soon) {
            desk.keep(asker.kept(true, soon.at().plus(THREAD_MAY_BE_LATE)));
        } else if (verdict instanceof Pacing.Later later) {
            desk.keep(asker.kept(false, later.at().plus(TIMER_MAY_BE_LATE)));
        } else {
            // Counted now, since a node that dies during the write could not count it afterwards.
            desk.admit(asker, now, limits.gap().isZero() ? desk.turn() : new Turn(lease, now.plus(LEASE)));
        }
        return verdict;
    }

    private void napUntil(Instant time) {
        try {
            Thread.sleep(Math.max(
                    SHORTEST_NAP.toMillis(),
                    Duration.between(clock.instant(), time).toMillis() + 1));
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for a turn to write");
        }
    }

    private void release(UUID lease) {
        if (limits.gap().isZero()) {
            return;
        }
        try {
            allowances.release(credential, lease, clock.instant().plus(limits.gap()));
        } catch (DataAccessException e) {
            // The write's own outcome matters more.
            log.warn("The turn to write cannot be handed on, so it runs out by itself. {}", e.getMessage());
        }
    }

    private static GitHubException paced(Pacing.Later later) {
        return new GitHubException(
                GitHubException.Kind.PACED,
                "Waiting for a turn to write, within %s. It comes at about %s."
                        .formatted(later.limit().setting(), Prose.time(later.at())),
                later.at());
    }
}
