package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.LoopAttentionView;
import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.loop.service.HistoryService;
import io.reviewloop.loop.service.InactiveLoopService;
import io.reviewloop.loop.service.OverviewService;
import io.reviewloop.loop.service.QuarantineService;
import io.reviewloop.loop.service.SpendService;
import io.reviewloop.loop.service.VerificationService;
import java.util.Optional;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record LoopPageController(
        PageLayout layout,
        OverviewService overview,
        HistoryService histories,
        InactiveLoopService inactiveLoops,
        SpendService spend,
        VerificationService verification,
        GuardService guard,
        QuarantineService quarantines,
        AuditRecordService record) {
    private static final int ROUNDS_SHOWN = 12;
    private static final int ENTRIES_SHOWN = 25;
    private static final int MAX_ENTRIES = 1000;
    private static final int ACTIONS_SHOWN = 5;

    @GetMapping("/loops/{id}")
    String show(
            Requester requester,
            @PathVariable long id,
            @RequestParam(defaultValue = "false") boolean all,
            Model model) {
        Optional<PullRequest> onGitHub = inactiveLoops.findPullRequest(requester, id);
        LoopHistory history = histories.get(requester, id, all ? Integer.MAX_VALUE : ROUNDS_SHOWN);
        LoopAttentionView attention = overview.attention(requester, id);
        model.addAttribute("it", attention)
                .addAttribute("loopsGuard", GuardPanel.of(requester, guard, quarantines, id))
                .addAttribute("acts", requester.mayWrite(attention.loop().repository()))
                .addAttribute("actions", record.actions(requester, id, ACTIONS_SHOWN))
                .addAttribute("entries", record.latest(requester, id, all ? MAX_ENTRIES : ENTRIES_SHOWN))
                .addAttribute("plan", verification.find(requester, id).orElse(null))
                .addAttribute("history", history)
                .addAttribute("modelUsage", spend.listModelUsage(requester, id))
                .addAttribute("chart", RoundChart.of(history))
                .addAttribute("shortened", !all && attention.loop().round() >= ROUNDS_SHOWN)
                .addAttribute(
                        "closing",
                        onGitHub.filter(pullRequest -> !pullRequest.isOpen()).isPresent())
                .addAttribute("headNow", onGitHub.map(PullRequest::headOid).orElse(null));
        return layout.render(requester, "loop", model);
    }
}
