package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.HistoryService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.facade.QuarantineService;
import io.reviewloop.facade.RecordService;
import io.reviewloop.facade.VerificationService;
import io.reviewloop.model.Attention;
import io.reviewloop.model.History;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class LoopPage {
    private static final int ROUNDS = 12;
    private static final int ENTRIES = 25;
    private static final int MOST_ENTRIES = 1000;
    private static final int ACTIONS = 5;
    private static final int BUILDS = 10;

    private final Frame frame;
    private final OverviewService overview;
    private final HistoryService histories;
    private final VerificationService verification;
    private final GuardService guard;
    private final QuarantineService quarantines;
    private final RecordService record;

    LoopPage(
            Frame frame,
            OverviewService overview,
            HistoryService histories,
            VerificationService verification,
            GuardService guard,
            QuarantineService quarantines,
            RecordService record) {
        this.frame = frame;
        this.overview = overview;
        this.histories = histories;
        this.verification = verification;
        this.guard = guard;
        this.quarantines = quarantines;
        this.record = record;
    }

    @GetMapping("/loops/{id}")
    String show(Requester who, @PathVariable long id, @RequestParam(defaultValue = "false") boolean all, Model model) {
        History history = histories.get(who, id, all ? Integer.MAX_VALUE : ROUNDS);
        Attention attention = overview.attention(who, id);
        model.addAttribute("it", attention)
                .addAttribute("loopsGuard", GuardPanel.of(who, guard, quarantines, id))
                .addAttribute("acts", who.mayWrite(attention.loop().repository()))
                .addAttribute("actions", record.actions(who, id, ACTIONS))
                .addAttribute("entries", record.latest(who, id, all ? MOST_ENTRIES : ENTRIES))
                .addAttribute("plan", verification.find(who, id).orElse(null))
                .addAttribute("builds", verification.latestBuilds(who, id, all ? MOST_ENTRIES : BUILDS))
                .addAttribute("history", history)
                .addAttribute("chart", Chart.of(history))
                .addAttribute("shortened", !all && history.rounds().size() >= ROUNDS)
                .addAttribute("headNow", histories.headNow(who, id).orElse(null));
        return frame.around(who, "loop", model);
    }
}
