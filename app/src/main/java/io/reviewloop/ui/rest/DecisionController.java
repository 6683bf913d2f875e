package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.loop.service.DecisionService;
import io.reviewloop.loop.service.ProposalService;
import io.reviewloop.review.Action;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "decisions")
record DecisionController(DecisionService decisions, ProposalService proposals) {
    record ProposalAnswer(@Nullable String proposalId) {
        String id() {
            return RequestFields.required(proposalId, "proposalId", "the id of the proposal that you looked at");
        }
    }

    record FindingDecision(
            @Nullable Action action, @Nullable String rationale) {}

    record RecapVerdict(
            Recap.@Nullable Verdict verdict, @Nullable List<Integer> revertRounds) {}

    record Reversal(@Nullable String commit) {}

    @GetMapping("/loops/{id}/proposal")
    @Operation(summary = "Get the diff and replies that await approval, or that a dry run would have written")
    ProposalView proposal(Requester requester, @PathVariable long id) {
        return proposals.get(requester, id);
    }

    @PostMapping("/loops/{id}/approve")
    @Operation(summary = "Approve a proposal")
    LoopView approve(Requester requester, @PathVariable long id, @RequestBody ProposalAnswer request) {
        return proposals.approve(requester, id, request.id());
    }

    @PostMapping("/loops/{id}/reject")
    @Operation(summary = "Discard a proposal, and pause the loop")
    LoopView reject(Requester requester, @PathVariable long id, @RequestBody ProposalAnswer request) {
        return proposals.reject(requester, id, request.id());
    }

    @PostMapping("/loops/{id}/recap")
    @Operation(summary = "Give a person's verdict on the latest recap")
    LoopView recap(Requester requester, @PathVariable long id, @RequestBody RecapVerdict request) {
        return decisions.giveVerdict(
                requester,
                id,
                RequestFields.required(request.verdict(), "verdict", "CONTINUE, HAND_OFF or REVERT_AND_SHIP"),
                requireNonNullElse(request.revertRounds(), List.of()));
    }

    @PostMapping("/loops/{id}/revert")
    @Operation(summary = "Revert one of ReviewLoop's commits, by default the latest")
    LoopView revert(
            Requester requester, @PathVariable long id, @RequestBody(required = false) @Nullable Reversal request) {
        return decisions.revert(requester, id, request == null ? null : request.commit());
    }

    @PostMapping("/findings/{id}/decision")
    @Operation(summary = "Decide a finding. The loop carries that out even if it has ended")
    FindingView decide(Requester requester, @PathVariable long id, @RequestBody FindingDecision request) {
        return decisions.decide(
                requester,
                id,
                RequestFields.required(request.action(), "action", "FIX or DECLINE"),
                requireNonNullElse(request.rationale(), ""));
    }
}
