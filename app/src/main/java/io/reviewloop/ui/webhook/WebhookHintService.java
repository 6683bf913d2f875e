package io.reviewloop.ui.webhook;

import io.reviewloop.enrolment.EnrolmentScheduler;
import io.reviewloop.github.WebhookHint;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.store.LoopScheduleStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/**
 * Handles hints from webhooks. A hint only makes a pass happen sooner, so a false or late hint costs at most one
 * snapshot.
 */
@Service
public class WebhookHintService {
    /**
     * How long after one of our writes a matching webhook counts as its echo. A later one is treated as a new event.
     */
    private static final Duration ECHO_WINDOW = Duration.ofMinutes(1);

    /** One pull request's webhooks may spend at most the polling quota divided by this number. */
    private static final int LOOP_SHARE_DIVISOR = 6;

    private static final int MAX_CACHED_LOOPS = 10_000;

    /** Kept in this node's memory, so that merging a webhook into a scheduled pass needs no database write. */
    private final ConcurrentLruCache<Long, WebhookThrottle> throttles =
            new ConcurrentLruCache<>(MAX_CACHED_LOOPS, loopId -> new WebhookThrottle());

    private final GitHubClientRegistry githubs;
    private final LoopScheduleStore scheduleStore;
    private final WebhookTargetStore targetStore;
    private final PassScheduler passScheduler;
    private final EnrolmentScheduler enrolmentScheduler;
    private final Clock clock;

    /**
     * The minimum time between passes caused by checks. A build matrix reports hundreds of checks, and each would
     * otherwise cost a snapshot.
     */
    private final Duration checkPassInterval;

    WebhookHintService(
            GitHubClientRegistry githubs,
            LoopScheduleStore scheduleStore,
            WebhookTargetStore targetStore,
            PassScheduler passScheduler,
            EnrolmentScheduler enrolmentScheduler,
            LoopPolicy.Limits limits,
            Clock clock) {
        this.githubs = githubs;
        this.scheduleStore = scheduleStore;
        this.targetStore = targetStore;
        this.passScheduler = passScheduler;
        this.enrolmentScheduler = enrolmentScheduler;
        this.clock = clock;
        this.checkPassInterval = limits.backoff().after(2);
    }

    public WebhookHint.Outcome handle(WebhookHint hint) {
        if (hint instanceof WebhookHint.CheckFinished check) {
            return targetStore.scheduleEarlierPass(check, checkPassInterval, clock.instant())
                    ? WebhookHint.Outcome.SCHEDULED
                    : WebhookHint.Outcome.UNHEEDED;
        }
        var news = (WebhookHint.PullRequestEvent) hint;
        WebhookHint.Outcome outcome = wake(news);
        boolean queued = news.forWatchRules() && enrolmentScheduler.enqueueIfCovered(news);
        return queued && outcome == WebhookHint.Outcome.UNHEEDED ? WebhookHint.Outcome.SCHEDULED : outcome;
    }

    private WebhookHint.Outcome wake(WebhookHint.PullRequestEvent news) {
        List<Long> loops = targetStore.findLoopIds(news, clock.instant());
        if (loops.isEmpty()) {
            return WebhookHint.Outcome.UNHEEDED;
        }
        List<Long> loopsToWake =
                loops.stream().filter(loop -> !isEchoOfOwnWrite(loop, news)).toList();
        List<WebhookHint.Outcome> outcomes =
                loopsToWake.stream().map(loop -> wakeWithinQuota(loop, news)).toList();
        return outcomes.isEmpty() ? WebhookHint.Outcome.ECHO : outcomes.get(0);
    }

    private WebhookHint.Outcome wakeWithinQuota(long loopId, WebhookHint.PullRequestEvent news) {
        Duration cost = githubs.clientFor(news.ref())
                .pollingDelayFor(scheduleStore.getSnapshotCost(loopId) * LOOP_SHARE_DIVISOR);
        Instant now = clock.instant();
        Instant passAt = throttles.get(loopId).schedulePass(now, cost);
        if (passAt.isAfter(now)) {
            passScheduler.wakeAt(loopId, passAt);
            return WebhookHint.Outcome.SCHEDULED;
        }
        passScheduler.wake(loopId);
        return WebhookHint.Outcome.WOKE;
    }

    /**
     * Returns whether the webhook only reports one of the loop's own writes, after which the pass has already reread
     * the pull request. The sender does not identify our writes, because a token's owner also acts by hand.
     */
    private boolean isEchoOfOwnWrite(long loopId, WebhookHint.PullRequestEvent news) {
        return news.echoOf() != null
                && targetStore.hasWrittenSince(
                        loopId, news.echoOf(), clock.instant().minus(ECHO_WINDOW));
    }
}
