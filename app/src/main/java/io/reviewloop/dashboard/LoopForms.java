package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.DecisionService;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.facade.ProposalService;
import io.reviewloop.model.Action;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** What people do with a loop, from its page or the home page. */
@Controller
class LoopForms {

    private final LoopService loops;
    private final DecisionService decisions;
    private final ProposalService proposals;
    private final OverviewService overview;

    LoopForms(LoopService loops, DecisionService decisions, ProposalService proposals, OverviewService overview) {
        this.loops = loops;
        this.decisions = decisions;
        this.proposals = proposals;
        this.overview = overview;
    }

    @PostMapping("/loops")
    String register(
            Requester who,
            @RequestParam String pullRequest,
            @RequestParam Mode mode,
            @RequestParam(defaultValue = "false") boolean follow) {
        LoopView loop = loops.start(who, pullRequest, new Loop.Options(mode, false, null, follow, false));
        return "redirect:/loops/" + loop.id();
    }

    @PostMapping("/loops/{id}/pause")
    Back pause(Requester who, @PathVariable long id) {
        loops.pause(who, id);
        return Back.success("Paused.");
    }

    @PostMapping("/loops/{id}/stop")
    Back stop(Requester who, @PathVariable long id) {
        loops.stop(who, id);
        return Back.success("Stopped.");
    }

    @PostMapping("/loops/{id}/resume")
    Back resume(Requester who, @PathVariable long id) {
        loops.resume(who, id);
        return Back.success("Resumed.");
    }

    @PostMapping("/loops/{id}/restart")
    Back restart(Requester who, @PathVariable long id, @RequestParam Mode mode) {
        loops.restart(who, id, mode);
        return Back.success("Started again.");
    }

    @PostMapping("/loops/{id}/dismiss")
    Back dismiss(Requester who, @PathVariable long id) {
        overview.dismiss(who, id);
        return Back.success("Dismissed. It stays in the list of all loops, and comes back if there is news.");
    }

    @PostMapping("/loops/{id}/approve")
    Back approve(Requester who, @PathVariable long id, @RequestParam String proposalId) {
        proposals.approve(who, id, proposalId);
        return Back.success("Approved. The round is being written.");
    }

    @PostMapping("/loops/{id}/reject")
    Back reject(Requester who, @PathVariable long id, @RequestParam String proposalId) {
        proposals.reject(who, id, proposalId);
        return Back.success("Rejected. Nothing was written, and the loop is paused.");
    }

    @PostMapping("/loops/{id}/recap")
    Back verdict(
            Requester who,
            @PathVariable long id,
            @RequestParam Recap.Verdict verdict,
            @RequestParam(defaultValue = "") List<Integer> revertRounds) {
        if (verdict == Recap.Verdict.REVERT_AND_SHIP && revertRounds.isEmpty()) {
            throw Problem.invalid("Tick the rounds to revert.");
        }
        decisions.giveVerdict(who, id, verdict, revertRounds);
        return Back.success(
                switch (verdict) {
                    case CONTINUE -> "The loop goes on to the next gate.";
                    case REVERT_AND_SHIP -> "Those rounds are being reverted and verified. Then the loop ends.";
                    case HAND_OFF -> "The pull request is yours. No more reviews are requested.";
                });
    }

    @PostMapping("/loops/{id}/revert")
    Back revert(Requester who, @PathVariable long id, @RequestParam String commit) {
        boolean halted = !decisions.revert(who, id, commit).state().isRunning();
        return Back.success(
                halted
                        ? "The commit is reverted once you resume the loop."
                        : "The commit is being reverted, and its threads reopened.");
    }

    @PostMapping("/findings/{id}/decision")
    Back decide(Requester who, @PathVariable long id, @RequestParam Action action, @RequestParam String rationale) {
        decisions.decide(who, id, action, rationale);
        return Back.success(action == Action.FIX ? "Decided: fix it." : "Decided: decline it, with your reason.");
    }
}
