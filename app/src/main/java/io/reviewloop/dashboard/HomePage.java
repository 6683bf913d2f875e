package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.NotificationService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.model.LoopState;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class HomePage {
    private static final int CARDS = 10;
    private static final int ROWS = 25;

    private final Frame frame;
    private final OverviewService overview;
    private final NotificationService notifications;

    HomePage(Frame frame, OverviewService overview, NotificationService notifications) {
        this.frame = frame;
        this.overview = overview;
        this.notifications = notifications;
    }

    @GetMapping("/")
    String show(
            Requester who,
            @RequestParam(defaultValue = "") String q,
            @RequestParam @Nullable LoopState state,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(defaultValue = "1") int inbox,
            Model model) {
        var needsYou = Paging.load("inbox", inbox, CARDS, offset -> overview.needsYou(who, offset, CARDS));
        var all = Paging.load("page", page, ROWS, offset -> overview.search(who, q, state, offset, ROWS));
        model.addAttribute("needsYou", needsYou)
                .addAttribute("loops", all)
                .addAttribute("q", q)
                .addAttribute("state", state)
                .addAttribute("states", LoopState.values())
                .addAttribute(
                        "silent",
                        who.isOperator() && notifications.channels(who).isEmpty());
        return frame.around(who, "home", model);
    }
}
