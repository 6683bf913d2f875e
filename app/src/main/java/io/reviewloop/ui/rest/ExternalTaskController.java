package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.ExternalTaskService;
import io.reviewloop.loop.service.ExternalTaskService.TaskView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/tasks")
@Tag(name = "tasks")
record ExternalTaskController(ExternalTaskService tasks) {
    record TaskWanted(@Nullable Long loopId) {}

    record TaskAnswer(
            @Nullable String claim,

            @Schema(description = "The object that the task's prompt asks for") @Nullable
            Map<String, Object> answer,

            @Schema(description = "For a fix: a git diff against the task's head") @Nullable
            String patch) {}

    record TaskRelease(@Nullable String claim) {}

    @GetMapping
    @Operation(summary = "List the tasks that loops have for external agents, oldest first")
    Page<TaskView> open(Requester requester, Page.Request page) {
        return page.load(TaskView::id, (after, size) -> tasks.listOpen(requester, after, size));
    }

    @PostMapping("/claim")
    @Operation(summary = "Claim a loop's task, or the one that has waited longest")
    @ApiResponse(responseCode = "200", description = "The task, with the claim to answer it by")
    @ApiResponse(responseCode = "204", description = "No task is free")
    ResponseEntity<ExternalTaskService.ClaimedTask> claim(
            Requester requester, @RequestBody(required = false) @Nullable TaskWanted request) {
        return tasks.claim(requester, request == null ? null : request.loopId())
                .map(ResponseEntity::ok)
                .orElseGet(() -> ResponseEntity.noContent().build());
    }

    @PostMapping("/{taskId}/answer")
    @Operation(summary = "Answer a claimed task")
    TaskView answer(Requester requester, @PathVariable long taskId, @RequestBody TaskAnswer request) {
        Map<String, Object> answer =
                RequestFields.required(request.answer(), "answer", "the object that the task's prompt asks for");
        return tasks.answer(requester, taskId, requireClaim(request.claim()), answer, request.patch());
    }

    @PostMapping("/{taskId}/release")
    @Operation(summary = "Give a claimed task back")
    TaskView release(Requester requester, @PathVariable long taskId, @RequestBody TaskRelease request) {
        return tasks.release(requester, taskId, requireClaim(request.claim()));
    }

    private static String requireClaim(@Nullable String claim) {
        return RequestFields.required(claim, "claim", "the one that came with the task");
    }
}
