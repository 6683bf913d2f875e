package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.loop.service.OverviewService;
import io.reviewloop.loop.service.QuarantineService;
import io.reviewloop.loop.service.ServicePauseService;
import io.reviewloop.loop.service.SpendService;
import io.reviewloop.notification.NotificationAdminService;
import io.reviewloop.review.Reviewers;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.ui.Model;

/** Adds what frame.html needs. Its badge and browser notifications show what needs a person, on every page. */
@Component
record PageLayout(
        OverviewService overview,
        GuardService guard,
        QuarantineService quarantines,
        SpendService spend,
        ServicePauseService pauses,
        NotificationAdminService notifications) {
    private static final int MAX_NEWS_ITEMS = 10;

    /** Fills the model, and returns the name of the page's template. */
    String render(Requester requester, String page, Model model) {
        boolean allPaused = pauses.areAllPaused(requester);
        var failingChannels = requester.isOperator() ? notifications.failingChannels(requester) : List.of();
        model.addAttribute("words", new PlainWords())
                .addAttribute("failingChannels", failingChannels)
                .addAttribute("serviceProblems", failingChannels.size() + (allPaused && requester.isOperator() ? 1 : 0))
                .addAttribute("show", new ViewFormatter())
                .addAttribute("who", requester)
                .addAttribute("reviewer", Reviewers.DEFAULT.name())
                .addAttribute("page", page)
                .addAttribute("guard", GuardPanel.of(requester, guard, quarantines))
                .addAttribute(
                        "budget",
                        requester.isOperator() ? overview.budget(requester).orElse(null) : null)
                .addAttribute("spendToday", requester.isOperator() ? spend.today(requester) : null)
                .addAttribute("allPaused", allPaused)
                .addAttribute("news", overview.listNeedingAttention(requester, MAX_NEWS_ITEMS));
        return page;
    }

    /** For a page that must not refresh itself. */
    String renderWithoutUpdates(Requester requester, String page, Model model) {
        return render(requester, page, model.addAttribute("noUpdates", true));
    }
}
