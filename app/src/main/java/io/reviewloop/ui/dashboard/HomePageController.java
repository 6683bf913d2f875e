package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopFilter;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.service.OverviewService;
import io.reviewloop.loop.service.WorkerService;
import io.reviewloop.notification.NotificationAdminService;
import io.reviewloop.ui.doctor.SetUpService;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record HomePageController(
        PageLayout layout,
        OverviewService overview,
        NotificationAdminService notifications,
        WorkerService workers,
        SetUpService setUp) {
    private static final int CARDS_PER_PAGE = 10;
    private static final int ROWS_PER_PAGE = 25;

    @GetMapping("/")
    String show(
            Requester requester,
            @RequestParam(defaultValue = "") String q,
            @RequestParam @Nullable LoopState state,
            @RequestParam LoopFilter.@Nullable Attention attention,
            @RequestParam(defaultValue = "false") boolean mine,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(defaultValue = "1") int inbox,
            Model model) {
        var needsYou = PagedList.load(
                "inbox", inbox, CARDS_PER_PAGE, offset -> overview.needsYou(requester, offset, CARDS_PER_PAGE));
        var filter = new LoopFilter(q, state, attention, mine);
        var all = PagedList.load(
                "page", page, ROWS_PER_PAGE, offset -> overview.search(requester, filter, offset, ROWS_PER_PAGE));
        model.addAttribute("needsYou", needsYou)
                .addAttribute("loops", all)
                .addAttribute("worker", workers.get(requester))
                .addAttribute("filter", filter)
                .addAttribute("ownLogins", overview.ownLogins(requester))
                .addAttribute("states", LoopState.values());
        model.addAttribute(
                "silent",
                requester.isOperator() && notifications.channels(requester).isEmpty());
        model.addAttribute("firstRun", all.total() == 0 && setUp.isFirstRun(requester));
        return layout.render(requester, "home", model);
    }
}
