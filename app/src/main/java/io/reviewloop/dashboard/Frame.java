package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.facade.QuarantineService;
import org.springframework.stereotype.Component;
import org.springframework.ui.Model;

/** What frame.html needs. Every page carries what needs a person, for its badge and for the browser's notifications. */
@Component
record Frame(OverviewService overview, GuardService guard, QuarantineService quarantines) {
    private static final int NEWS = 10;

    /** Gives the name of the page's template. */
    String around(Requester who, String page, Model model) {
        model.addAttribute("show", new Show())
                .addAttribute("who", who)
                .addAttribute("page", page)
                .addAttribute("guard", GuardPanel.of(who, guard, quarantines))
                .addAttribute("budget", who.isOperator() ? overview.budget(who).orElse(null) : null)
                .addAttribute("news", overview.news(who, NEWS));
        return page;
    }
}
