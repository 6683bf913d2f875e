package io.reviewloop.watch;

import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Listeners;
import io.reviewloop.ledger.Timers;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Hint;
import io.reviewloop.model.Policy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/** The facade for webhooks. A hint brings a look forward and does nothing else, so a false or a late one costs a snapshot at most. */
@Service
public class HintService {
    /** A later echo is taken for news. */
    private static final Duration ECHO = Duration.ofMinutes(1);

    /** One pull request's webhooks may spend one part in this many of the points for watching. */
    private static final int SHARE_FOR_ONE_LOOP = 6;

    private static final int LOOPS_REMEMBERED = 10_000;

    /** For this node alone, so that a webhook that is merged costs no write. */
    private final ConcurrentLruCache<Long, WebhookPace> paces =
            new ConcurrentLruCache<>(LOOPS_REMEMBERED, loopId -> new WebhookPace());

    private final GitHubs githubs;
    private final Timers timers;
    private final Listeners listeners;
    private final Waker waker;
    private final WatchSchedule watching;
    private final Clock clock;

    /** A build matrix reports hundreds of checks, and each would cost a snapshot. */
    private final Duration betweenLooksAtChecks;

    HintService(
            GitHubs githubs,
            Timers timers,
            Listeners listeners,
            Waker waker,
            WatchSchedule watching,
            Policy.Limits limits,
            Clock clock) {
        this.githubs = githubs;
        this.timers = timers;
        this.listeners = listeners;
        this.waker = waker;
        this.watching = watching;
        this.clock = clock;
        this.betweenLooksAtChecks = limits.backoff().after(2);
    }

    public Hint.Outcome take(Hint hint) {
        if (hint instanceof Hint.Check check) {
            return listeners.hasten(check, betweenLooksAtChecks, clock.instant())
                    ? Hint.Outcome.SCHEDULED
                    : Hint.Outcome.UNHEEDED;
        }
        var news = (Hint.News) hint;
        Hint.Outcome outcome = wake(news);
        boolean cued = news.forWatchRules() && watching.cue(news);
        return cued && outcome == Hint.Outcome.UNHEEDED ? Hint.Outcome.SCHEDULED : outcome;
    }

    private Hint.Outcome wake(Hint.News news) {
        List<Long> loops = listeners.of(news, clock.instant());
        if (loops.isEmpty()) {
            return Hint.Outcome.UNHEEDED;
        }
        List<Long> unaware = loops.stream().filter(loop -> !caused(loop, news)).toList();
        List<Hint.Outcome> outcomes =
                unaware.stream().map(loop -> wakeWithinBudget(loop, news)).toList();
        return outcomes.isEmpty() ? Hint.Outcome.ECHO : outcomes.get(0);
    }

    private Hint.Outcome wakeWithinBudget(long loopId, Hint.News news) {
        Duration cost = githubs.of(news.ref()).timeToEarn(timers.pointsOfLook(loopId) * SHARE_FOR_ONE_LOOP);
        Instant now = clock.instant();
        Instant look = paces.get(loopId).lookFor(now, cost);
        if (look.isAfter(now)) {
            waker.wakeAt(loopId, look);
            return Hint.Outcome.SCHEDULED;
        }
        waker.wake(loopId);
        return Hint.Outcome.WOKE;
    }

    /**
     * A pass reads the pull request again after each of its writes, so their echoes tell it nothing. The sender cannot
     * show what is ours: a token's owner also acts by hand.
     */
    private boolean caused(long loopId, Hint.News news) {
        return news.echoOf() != null
                && listeners.wrote(loopId, news.echoOf(), clock.instant().minus(ECHO));
    }
}
