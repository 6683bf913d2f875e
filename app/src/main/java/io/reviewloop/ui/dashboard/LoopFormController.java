package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.service.DecisionService;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.loop.service.OverviewService;
import io.reviewloop.loop.service.ProposalService;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Action;
import io.reviewloop.worker.Recap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Handles the forms that act on a loop, from its own page or the home page. */
@Controller
record LoopFormController(
        LoopService loops, DecisionService decisions, ProposalService proposals, OverviewService overview) {
    @PostMapping("/loops")
    String register(
            Requester requester,
            @RequestParam String pullRequest,
            @RequestParam @Nullable Mode mode,
            @RequestParam(defaultValue = "false") boolean follow,
            RedirectAttributes redirect) {
        var registration = loops.start(requester, pullRequest, new LoopRequest(mode, false, null, follow, false));
        LoopView loop = registration.loop();
        String message = registration.created() || mode != null
                ? "The loop runs in %s."
                : "This pull request had a loop already, which stays in %s. To change that, press Stop, choose another mode, and press Resume.";
        redirect.addFlashAttribute("success", message.formatted(loop.mode().words()));
        return "redirect:/loops/" + loop.id();
    }

    @PostMapping("/loops/{id}/pause")
    RedirectBackView pause(Requester requester, @PathVariable long id) {
        loops.pause(requester, id);
        return RedirectBackView.success("Paused.");
    }

    @PostMapping("/loops/{id}/stop")
    RedirectBackView stop(Requester requester, @PathVariable long id) {
        loops.stop(requester, id);
        return RedirectBackView.success("Stopped.");
    }

    @PostMapping("/loops/{id}/resume")
    RedirectBackView resume(Requester requester, @PathVariable long id) {
        loops.resume(requester, id);
        return RedirectBackView.success("Resumed.");
    }

    @PostMapping("/loops/{id}/restart")
    RedirectBackView restart(Requester requester, @PathVariable long id, @RequestParam Mode mode) {
        loops.restart(requester, id, mode);
        return RedirectBackView.success("The loop runs again, in %s.".formatted(mode.words()));
    }

    @PostMapping("/loops/{id}/dismiss")
    RedirectBackView dismiss(Requester requester, @PathVariable long id) {
        overview.dismiss(requester, id);
        return RedirectBackView.success(
                "Dismissed. It comes back if someone comments or pushes. The filter \"Dismissed\" lists it.");
    }

    @PostMapping("/loops/{id}/undismiss")
    RedirectBackView undismiss(Requester requester, @PathVariable long id) {
        overview.undismiss(requester, id);
        return RedirectBackView.success("It is back under \"Needs you\".");
    }

    @PostMapping("/loops/{id}/approve")
    RedirectBackView approve(Requester requester, @PathVariable long id, @RequestParam String proposalId) {
        proposals.approve(requester, id, proposalId);
        return RedirectBackView.success("Approved. The round is being written.");
    }

    @PostMapping("/loops/{id}/reject")
    RedirectBackView reject(Requester requester, @PathVariable long id, @RequestParam String proposalId) {
        proposals.reject(requester, id, proposalId);
        return RedirectBackView.success("Rejected. Nothing was written, and the loop is paused.");
    }

    @PostMapping("/loops/{id}/recap")
    RedirectBackView verdict(
            Requester requester,
            @PathVariable long id,
            @RequestParam Recap.Verdict verdict,
            @RequestParam(defaultValue = "") List<Integer> revertRounds) {
        if (verdict == Recap.Verdict.REVERT_AND_SHIP && revertRounds.isEmpty()) {
            throw Problem.invalid("Tick the rounds to revert.");
        }
        decisions.giveVerdict(requester, id, verdict, revertRounds);
        return RedirectBackView.success(
                switch (verdict) {
                    case CONTINUE -> "The loop continues until the next recap.";
                    case REVERT_AND_SHIP -> "Those rounds are being reverted and verified. Then the loop ends.";
                    case HAND_OFF -> "The loop has handed off to you. No more reviews are requested.";
                });
    }

    @PostMapping("/loops/{id}/revert")
    RedirectBackView revert(Requester requester, @PathVariable long id, @RequestParam String commit) {
        boolean notRunning = !decisions.revert(requester, id, commit).state().isRunning();
        return RedirectBackView.success(
                notRunning
                        ? "The commit is reverted once you resume the loop."
                        : "The commit is being reverted, and its threads reopened.");
    }

    @PostMapping("/findings/{id}/decision")
    RedirectBackView decide(
            Requester requester, @PathVariable long id, @RequestParam Action action, @RequestParam String rationale) {
        if (action == Action.DECLINE && rationale.isBlank()) {
            throw Problem.invalid(
                    "A decline needs a reason, which is posted as the reply. Type it in the box, and press Decline again.");
        }
        decisions.decide(requester, id, action, rationale);
        return RedirectBackView.success(
                action == Action.FIX ? "Decided: fix it." : "Decided: decline it, with your reason.");
    }
}
