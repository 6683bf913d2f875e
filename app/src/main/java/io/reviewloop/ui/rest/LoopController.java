package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.loop.service.PatchExportService;
import io.reviewloop.loop.service.ServicePauseService;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/loops")
@Tag(name = "loops")
record LoopController(LoopService loops, PatchExportService patches, ServicePauseService pauses) {
    @PostMapping
    @Operation(summary = "Register a pull request")
    @ApiResponse(responseCode = "201", description = "A new loop")
    @ApiResponse(responseCode = "200", description = "The loop that it had already, restarted if it had ended")
    ResponseEntity<LoopView> register(Requester requester, @RequestBody NewLoop request) {
        LoopService.Registration registration =
                loops.register(requester, request.requirePullRequest(), request.options());
        LoopView loop = registration.loop();
        return registration.created()
                ? ResponseEntity.created(URI.create(loop.url())).body(loop)
                : ResponseEntity.ok(loop);
    }

    @GetMapping
    @Operation(summary = "List loops, oldest first")
    Page<LoopView> list(
            Requester requester,
            @RequestParam @Nullable LoopState state,
            @RequestParam @Nullable String repository,
            Page.Request page) {
        return page.load(LoopView::id, (after, size) -> loops.list(requester, state, repository, after, size));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Get a loop")
    LoopView get(Requester requester, @PathVariable long id) {
        return loops.get(requester, id);
    }

    @GetMapping("/{id}/findings")
    @Operation(summary = "List a loop's findings, with what was decided and why")
    Page<FindingView> findings(Requester requester, @PathVariable long id, Page.Request page) {
        return page.load(FindingView::id, (after, size) -> loops.findings(requester, id, after, size));
    }

    @GetMapping("/{id}/rounds")
    @Operation(summary = "List every round in the pull request's history")
    Page<Round> rounds(Requester requester, @PathVariable long id, Page.Request page) {
        return page.load(Round::round, (after, size) -> loops.rounds(requester, id, after, size));
    }

    @GetMapping("/{id}/recaps")
    @Operation(summary = "List a loop's recaps")
    Page<Recap> recaps(Requester requester, @PathVariable long id, Page.Request page) {
        return page.load(Recap::round, (after, size) -> loops.recaps(requester, id, after, size));
    }

    @GetMapping("/{id}/patch")
    @Operation(summary = "Download the verified fixes that could not be pushed, or the commits of the given rounds")
    ResponseEntity<byte[]> patch(
            Requester requester, @PathVariable long id, @RequestParam @Nullable List<Integer> rounds) {
        return ResponseEntity.ok()
                .contentType(MediaType.valueOf("text/x-diff"))
                .body(patches.get(requester, id, rounds).bytes());
    }

    @PostMapping("/{id}/pause")
    @Operation(summary = "Pause a loop that has not ended")
    LoopView pause(Requester requester, @PathVariable long id) {
        return loops.pause(requester, id);
    }

    @PostMapping("/{id}/stop")
    @Operation(summary = "Stop a loop that has not ended")
    LoopView stop(Requester requester, @PathVariable long id) {
        return loops.stop(requester, id);
    }

    @PostMapping("/{id}/resume")
    @Operation(summary = "Resume a paused, blocked, stopped or handed-off loop, and renew max-rounds and its spend cap")
    LoopView resume(Requester requester, @PathVariable long id) {
        return loops.resume(requester, id);
    }

    @PostMapping("/pause-all")
    @Operation(summary = "Pause every running loop, and each that starts before all are resumed")
    ServicePauseService.ServicePause pauseAll(Requester requester) {
        return pauses.pauseAll(requester);
    }

    @PostMapping("/resume-all")
    @Operation(summary = "Resume the loops that pause-all has paused, without renewing their limits")
    ServicePauseService.ServicePause resumeAll(Requester requester) {
        return pauses.resumeAll(requester);
    }
}
