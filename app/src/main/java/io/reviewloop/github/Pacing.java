package io.reviewloop.github;

import static java.util.Comparator.comparing;

import io.reviewloop.model.Allowances.Turn;
import io.reviewloop.model.Allowances.Waiter;
import io.reviewloop.model.Allowances.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Decides when a pull request may write. The repository that has written least in the last hour is served first, and
 * within a repository whoever has waited longest. Each waiter is told the time of its own place in that order, so they do not all come back at once.
 *
 * @param writes the last hour's, oldest first
 */
record Pacing(WritePacer.Limits limits, Turn turn, List<Write> writes, List<Waiter> waiters) {
    static final Duration HOUR = Duration.ofHours(1);

    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** Each is a thread that does nothing else. */
    private static final int MOST_PRESENT = 4;

    /** A repository is busy once it has had one part in this many of the hour's allowance. */
    private static final int BUSY_SHARE = 20;

    /** The limit that stands in a writer's way. */
    enum Limit {
        GAP("write-gap"),
        PER_MINUTE("writes-per-minute"),
        PER_HOUR("writes-per-hour");

        private final String setting;

        Limit(String setting) {
            this.setting = setting;
        }

        String setting() {
            return "reviewloop.github." + setting;
        }
    }

    sealed interface Verdict {}

    record Now() implements Verdict {}

    /** Worth keeping the thread for. */
    record Soon(Instant at) implements Verdict {}

    record Later(Instant at, Limit limit) implements Verdict {}

    private record Slot(Instant at, Limit limit) {
        Slot notBefore(Instant other, Limit because) {
            return other.isAfter(at) ? new Slot(other, because) : this;
        }
    }

    private record Ranked(Waiter waiter, int writesBefore) {}

    /** With fewer writes than this in the hour and no queue, it does not matter whose they were, or when. */
    static int carefreeWrites(WritePacer.Limits limits) {
        return Math.min(limits.perMinute(), limits.perHour() - reserve(limits));
    }

    private static int reserve(WritePacer.Limits limits) {
        return limits.perHour() / 4;
    }

    /** The asker keeps its thread no longer than {@code patientUntil}. */
    Verdict decide(Waiter asker, Instant now, Instant patientUntil) {
        List<Ranked> line = lineUpTo(asker);
        // Room under a cap keeps, so it is kept for all who are ahead.
        // An unused gap is lost, so it goes to whoever is there.
        Slot ready = lastSlot(line, new Slot(now, Limit.GAP), Duration.ZERO);
        long presentAhead = line.stream()
                .filter(each -> each.waiter().present() && !each.waiter().isFor(asker))
                .count();
        Instant free = freeAt(now);
        ready = ready.notBefore(free.plus(limits.gap().multipliedBy(presentAhead)), Limit.GAP);
        if (!ready.at().isAfter(now)) {
            return new Now();
        }
        if (!ready.at().isAfter(patientUntil) && presentAhead < MOST_PRESENT) {
            return new Soon(ready.at());
        }
        Slot own = lastSlot(line, new Slot(free, Limit.GAP), limits.gap());
        return new Later(own.at(), own.limit());
    }

    private Instant freeAt(Instant now) {
        if (limits.gap().isZero() || !turn.freeAt().isAfter(now)) {
            return now;
        }
        // A write that is under way may end at any moment, and its gap follows.
        return turn.lease() == null ? turn.freeAt() : now.plus(limits.gap());
    }

    /** Those who are served before the asker, and then the asker. */
    private List<Ranked> lineUpTo(Waiter asker) {
        Map<String, Integer> counts = new HashMap<>();
        writes.forEach(write -> counts.merge(write.repository(), 1, Integer::sum));
        List<Waiter> byArrival = Stream.concat(waiters.stream().filter(each -> !each.isFor(asker)), Stream.of(asker))
                .sorted(comparing(Waiter::since)
                        .thenComparing(Waiter::repository)
                        .thenComparing(Waiter::number))
                .toList();
        List<Ranked> line = new ArrayList<>();
        for (Waiter waiter : byArrival) {
            line.add(new Ranked(waiter, counts.merge(waiter.repository(), 1, Integer::sum) - 1));
        }
        line.sort(comparing(Ranked::writesBefore));
        return line.subList(0, line.stream().map(Ranked::waiter).toList().indexOf(asker) + 1);
    }

    /** When the last of the line writes, if each writes as early as it may. */
    private Slot lastSlot(List<Ranked> line, Slot first, Duration gap) {
        List<Instant> times = new ArrayList<>(writes.stream().map(Write::at).toList());
        Slot slot = new Slot(first.at().minus(gap), first.limit());
        int oldest = 0;
        for (Ranked each : line) {
            slot = new Slot(slot.at().plus(gap), slot.limit())
                    .notBefore(roomAt(times, limits.perMinute(), MINUTE), Limit.PER_MINUTE)
                    .notBefore(roomAt(times, limits.perHour(), HOUR), Limit.PER_HOUR);
            while (oldest < times.size() && !times.get(oldest).plus(HOUR).isAfter(slot.at())) {
                oldest++;
            }
            if (each.writesBefore() > limits.perHour() / BUSY_SHARE) {
                slot = slot.notBefore(rationedAt(times.subList(oldest, times.size())), Limit.PER_HOUR);
            }
            times.add(slot.at());
        }
        return slot;
    }

    private static Instant roomAt(List<Instant> times, int cap, Duration window) {
        return times.size() < cap ? Instant.MIN : times.get(times.size() - cap).plus(window);
    }

    /**
     * Busy repositories get the last quarter of the allowance spread over the rest of the hour. They can still use all
     * of it, but a burst cannot leave a newcomer with nothing for most of an hour.
     */
    private Instant rationedAt(List<Instant> inTheHour) {
        int left = limits.perHour() - inTheHour.size();
        if (left > reserve(limits)) {
            return Instant.MIN;
        }
        Instant latest = inTheHour.get(inTheHour.size() - 1);
        return latest.plus(Duration.between(latest, inTheHour.get(0).plus(HOUR)).dividedBy(left + 1));
    }
}
