package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.service.PullRequestFinder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/pull-requests")
@Tag(name = "pull requests")
record PullRequestLookupController(PullRequestFinder finder) {
    @GetMapping
    @Operation(summary = "List a branch's pull requests on GitHub, oldest first")
    Page<PullRequestFinder.BranchPullRequest> ofBranch(
            Requester requester,
            @RequestParam String repository,
            @RequestParam String branch,
            @RequestParam @Nullable String host) {
        return new Page<>(finder.listForBranch(requester, host, repository, branch), null);
    }

    @GetMapping("/loop")
    @Operation(summary = "Get the loop of a pull request, given as people paste it")
    LoopView loopOf(Requester requester, @RequestParam String pullRequest) {
        return finder.findLoop(requester, pullRequest);
    }
}
