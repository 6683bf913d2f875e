package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.insights.Insights;
import io.reviewloop.loop.service.InsightsService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.format.annotation.DateTimeFormat;
import org.springframework.format.annotation.DateTimeFormat.ISO;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "insights")
record InsightsController(InsightsService insights) {
    @GetMapping("/api/v1/insights")
    @Operation(summary = "Get what the loops that started in a period have achieved and cost")
    Insights getInsights(
            Requester requester,
            @Parameter(description = "owner/name. By default, all repositories that you can read")
                    @RequestParam
                    @Nullable
                    String repository,
            @Parameter(description = "The first day, in UTC. By default, the period has 30 days")
                    @RequestParam
                    @DateTimeFormat(iso = ISO.DATE)
                    @Nullable
                    LocalDate from,
            @Parameter(description = "The last day, in UTC. By default, today")
                    @RequestParam
                    @DateTimeFormat(iso = ISO.DATE)
                    @Nullable
                    LocalDate to) {
        return insights.get(requester, repository, from, to);
    }
}
