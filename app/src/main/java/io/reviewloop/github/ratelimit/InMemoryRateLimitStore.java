package io.reviewloop.github.ratelimit;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Keeps rate limits in memory, for a process such as {@code doctor} that has no database and only reads GitHub. */
public class InMemoryRateLimitStore implements RateLimitRegistry {
    private final Map<String, LimitStatus> statuses = new ConcurrentHashMap<>();

    @Override
    public LimitStatus limitStatus(String credential) {
        return statuses.getOrDefault(credential, LimitStatus.UNKNOWN);
    }

    @Override
    public void report(String credential, LimitStatus status) {
        statuses.merge(credential, status, LimitStatus::merge);
    }

    @Override
    public <T> T withLockedWriteQueue(String credential, Function<WriteQueue, T> work) {
        throw new IllegalStateException("A process without a database must not write to GitHub");
    }

    @Override
    public void release(String credential, UUID lease, Instant freeAt) {}
}
