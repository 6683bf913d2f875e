package io.reviewloop.api;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.PatchService;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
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
class LoopController {
    private final LoopService loops;
    private final PatchService patches;

    LoopController(LoopService loops, PatchService patches) {
        this.loops = loops;
        this.patches = patches;
    }

    @PostMapping
    @Operation(summary = "Register a pull request")
    @ApiResponse(responseCode = "201", description = "A new loop")
    @ApiResponse(responseCode = "200", description = "The loop that it had already, restarted if it had ended")
    ResponseEntity<LoopView> register(Requester who, @RequestBody NewLoop request) {
        LoopService.Registration registration = loops.register(who, request.pasted(), request.options());
        LoopView loop = registration.loop();
        return registration.created()
                ? ResponseEntity.created(URI.create(loop.url())).body(loop)
                : ResponseEntity.ok(loop);
    }

    @GetMapping
    @Operation(summary = "List loops, oldest first")
    Page<LoopView> list(
            Requester who,
            @RequestParam @Nullable LoopState state,
            @RequestParam @Nullable String repository,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {

        return Page.of(limit, cursor, LoopView::id, (after, size) -> loops.list(who, state, repository, after, size));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Get a loop")
    LoopView get(Requester who, @PathVariable long id) {
        return loops.get(who, id);
    }

    @GetMapping("/{id}/findings")
    @Operation(summary = "List a loop's findings, with what was decided and why")
    Page<FindingView> findings(
            Requester who,
            @PathVariable long id,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return Page.of(limit, cursor, FindingView::id, (after, size) -> loops.findings(who, id, after, size));
    }

    @GetMapping("/{id}/rounds")
    @Operation(summary = "List every round in the pull request's history")
    Page<Round> rounds(
            Requester who,
            @PathVariable long id,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return Page.of(limit, cursor, Round::round, (after, size) -> loops.rounds(who, id, after, size));
    }

    @GetMapping("/{id}/recaps")
    @Operation(summary = "List a loop's recaps")
    Page<Recap> recaps(
            Requester who,
            @PathVariable long id,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return Page.of(limit, cursor, Recap::round, (after, size) -> loops.recaps(who, id, after, size));
    }

    @GetMapping("/{id}/patch")
    @Operation(summary = "Download the verified fixes that could not be pushed, or the commits of the given rounds")
    ResponseEntity<byte[]> patch(Requester who, @PathVariable long id, @RequestParam @Nullable List<Integer> rounds) {
        return ResponseEntity.ok()
                .contentType(MediaType.valueOf("text/x-diff"))
                .body(patches.get(who, id, rounds).bytes());
    }

    @PostMapping("/{id}/pause")
    @Operation(summary = "Pause a loop that has not ended")
    LoopView pause(Requester who, @PathVariable long id) {
        return loops.pause(who, id);
    }

    @PostMapping("/{id}/stop")
    @Operation(summary = "Stop a loop that has not ended")
    LoopView stop(Requester who, @PathVariable long id) {
        return loops.stop(who, id);
    }

    @PostMapping("/{id}/resume")
    @Operation(summary = "Resume a paused, blocked, stopped or handed-off loop, and renew max-rounds and its spend cap")
    LoopView resume(Requester who, @PathVariable long id) {
        return loops.resume(who, id);
    }
}
