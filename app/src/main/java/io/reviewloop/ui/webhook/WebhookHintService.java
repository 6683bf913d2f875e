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
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/** A webhook's hint only makes a pass happen sooner, so a false or late one costs at most one snapshot. */
@Service
record WebhookHintService(
        GitHubClientRegistry githubs,
        LoopScheduleStore scheduleStore,
        WebhookTargetStore targetStore,
        WebhookThrottle throttle,
        PassScheduler passScheduler,
        EnrolmentScheduler enrolmentScheduler,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    /** How long after one of our writes a matching webhook counts as its echo. */
    private static final Duration ECHO_WINDOW = Duration.ofMinutes(1);

    /** One pull request's webhooks may spend at most the polling quota divided by this number. */
    private static final int LOOP_SHARE_DIVISOR = 6;

    public WebhookHint.Outcome handle(WebhookHint hint) {
        if (hint instanceof WebhookHint.CheckFinished check) {
            // A build matrix reports hundreds of checks, and without a gap between passes each would cost a snapshot.
            return targetStore.scheduleEarlierPass(check, limits.get().backoff().after(2), clock.instant())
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
        List<WebhookHint.Outcome> outcomes = loops.stream()
                .filter(loop -> !isEchoOfOwnWrite(loop, news))
                .map(loop -> wakeWithinQuota(loop, news))
                .toList();
        return outcomes.isEmpty() ? WebhookHint.Outcome.ECHO : outcomes.get(0);
    }

    private WebhookHint.Outcome wakeWithinQuota(long loopId, WebhookHint.PullRequestEvent news) {
        Duration cost = githubs.clientFor(news.ref())
                .rateLimit()
                .pollingDelayFor(scheduleStore.getSnapshotCost(loopId) * LOOP_SHARE_DIVISOR);
        Instant now = clock.instant();
        Instant passAt = throttle.schedulePass(loopId, now, cost);
        if (passAt.isAfter(now)) {
            passScheduler.wakeAt(loopId, passAt);
            return WebhookHint.Outcome.SCHEDULED;
        }
        passScheduler.wake(loopId);
        return WebhookHint.Outcome.WOKE;
    }

    /** A pass rereads after its own write. The sender cannot identify ours, as a token's owner also acts by hand. */
    private boolean isEchoOfOwnWrite(long loopId, WebhookHint.PullRequestEvent news) {
        return news.echoOf() != null
                && targetStore.hasWrittenSince(
                        loopId, news.echoOf(), clock.instant().minus(ECHO_WINDOW));
    }
}
