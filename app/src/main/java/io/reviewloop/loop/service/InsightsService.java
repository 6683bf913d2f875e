package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.insights.Insights;
import io.reviewloop.loop.insights.InsightsFilter;
import io.reviewloop.loop.insights.InsightsStore;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reports what loops have achieved and cost, in the repositories that the requester can read. */
@Service
public record InsightsService(InsightsStore insights, Clock clock) {
    /** A repository that the requester cannot read looks like one with no loops. */
    public Insights get(
            Requester requester, @Nullable String repository, @Nullable LocalDate from, @Nullable LocalDate to) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
        return insights.get(
                requester.readable(), InsightsFilter.of(RepositoryName.asFilter(repository), from, to, today));
    }
}
