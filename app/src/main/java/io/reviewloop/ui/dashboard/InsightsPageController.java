package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.insights.Insights;
import io.reviewloop.loop.service.InsightsService;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.format.annotation.DateTimeFormat;
import org.springframework.format.annotation.DateTimeFormat.ISO;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record InsightsPageController(PageLayout layout, InsightsService service, Clock clock) {
    @GetMapping("/insights")
    String show(
            Requester requester,
            @RequestParam @Nullable String repository,
            @RequestParam @DateTimeFormat(iso = ISO.DATE) @Nullable LocalDate from,
            @RequestParam @DateTimeFormat(iso = ISO.DATE) @Nullable LocalDate to,
            Model model) {
        Insights insights = service.get(requester, repository, from, to);
        model.addAttribute("insights", insights)
                .addAttribute("view", new InsightsFormatter(insights))
                .addAttribute("today", LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC));
        // The queries read every finding of the period, which is too much to repeat every few seconds.
        return layout.renderWithoutUpdates(requester, "insights", model);
    }
}
