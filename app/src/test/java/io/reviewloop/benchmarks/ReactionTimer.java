package io.reviewloop.benchmarks;

import io.reviewloop.benchmarks.BenchmarkEnvironment.WaitingLoop;
import io.reviewloop.sandbox.CopilotScript;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Measures how long the service takes to react to a review. */
final class ReactionTimer {

    interface Reaction {
        /** Returns when the service reacted to the review that was submitted at {@code since}, if it has. */
        Optional<Instant> of(WaitingLoop loop, Instant since);
    }

    private final Reaction reaction;
    private final Map<WaitingLoop, Instant> open = new HashMap<>();
    private final List<Duration> lags = new ArrayList<>();

    private ReactionTimer(Reaction reaction) {
        this.reaction = reaction;
    }

    static ReactionTimer untilFirstWrite() {
        return new ReactionTimer(
                (loop, since) -> loop.pr().mutations().isEmpty() ? Optional.empty() : Optional.of(Instant.now()));
    }

    static ReactionTimer untilPassStarts(JdbcClient sql) {
        return new ReactionTimer((loop, since) -> sql.sql("SELECT passed_at FROM loop WHERE id = ?")
                .param(loop.loopId())
                .query(OffsetDateTime.class)
                .optional()
                .map(OffsetDateTime::toInstant)
                .filter(since::isBefore));
    }

    /** Reads the database only once the write is there, so that it adds no load while many reviews wait. */
    static ReactionTimer untilWritingPassStarts(JdbcClient sql) {
        Reaction passStart = untilPassStarts(sql).reaction;
        return new ReactionTimer(
                (loop, since) -> loop.pr().mutations().isEmpty() ? Optional.empty() : passStart.of(loop, since));
    }

    /**
     * Has Copilot review the pull requests one after another, {@code gap} apart. Returns when every timer has seen
     * every reaction, or {@code limit} after the first review.
     */
    static void review(List<WaitingLoop> loops, Duration gap, Duration limit, ReactionTimer... timers) {
        List<ReactionTimer> all = List.of(timers);
        Instant start = Instant.now();
        int reviewed = 0;
        while (reviewed < loops.size()
                || (all.stream().anyMatch(timer -> timer.missed() > 0)
                        && Instant.now().isBefore(start.plus(limit)))) {
            if (reviewed < loops.size() && Instant.now().isAfter(start.plus(gap.multipliedBy(reviewed)))) {
                WaitingLoop loop = loops.get(reviewed++);
                all.forEach(timer -> timer.open.put(loop, Instant.now()));
                loop.pr().copilot().submit(CopilotScript.clean());
            }
            all.forEach(ReactionTimer::check);
            waitFor(Duration.ofMillis(50));
        }
        all.forEach(timer ->
                timer.open.values().forEach(since -> timer.lags.add(Duration.between(since, Instant.now()))));
    }

    private void check() {
        Map.copyOf(open)
                .forEach((loop, since) -> reaction.of(loop, since).ifPresent(at -> {
                    lags.add(Duration.between(since, at));
                    open.remove(loop);
                }));
    }

    /** How many reviews had no reaction within the limit. Each counts in {@link #lag} with the time that it had waited. */
    int missed() {
        return open.size();
    }

    TimingStatistics lag() {
        return TimingStatistics.of(lags);
    }

    @Override
    public String toString() {
        return missed() == 0 ? lag().toString() : "at least %s, as %d had no reaction".formatted(lag(), missed());
    }

    /** Really waits, because the benchmarks measure elapsed time. */
    static void waitFor(Duration time) {
        Instant end = Instant.now().plus(time);
        while (Instant.now().isBefore(end)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), end).toNanos());
        }
    }
}
