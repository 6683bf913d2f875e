package io.reviewloop.github.client;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.Severity;
import java.time.Duration;
import java.util.Map;

/** Remembers how reviews' bodies were read, because every snapshot has them all, and a pass takes many snapshots. */
final class ReviewReportCache {
    private static final int MAX_CHARACTERS = 8 << 20;

    record Reading(ReviewReport report, Map<String, Severity> threadSeverities) {}

    private record Key(Reviewer reviewer, String body) {}

    private static final LoadingCache<Key, Reading> READINGS = Caffeine.newBuilder()
            .maximumWeight(MAX_CHARACTERS)
            .<Key, Reading>weigher((key, reading) -> 1 + key.body().length())
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(key -> new Reading(
                    key.reviewer().read(TextFormat.replaceNul(key.body())),
                    key.reviewer().threadSeverities(key.body())));

    private ReviewReportCache() {}

    static Reading read(Reviewer reviewer, String body) {
        return READINGS.get(new Key(reviewer, body));
    }
}
