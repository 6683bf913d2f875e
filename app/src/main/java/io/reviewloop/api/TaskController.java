package io.reviewloop.api;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.TaskService;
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
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/tasks")
@Tag(name = "tasks")
class TaskController {
    record TaskWanted(@Nullable Long loopId) {}

    record TaskAnswer(
            @Nullable String claim,

            @Schema(description = "The object that the task's prompt asks for") @Nullable
            Map<String, Object> answer,

            @Schema(description = "For a fix: a git diff against the task's head") @Nullable
            String patch) {}

    record TaskRelease(@Nullable String claim) {}

    private final TaskService tasks;

    TaskController(TaskService tasks) {
        this.tasks = tasks;
    }

    @GetMapping
    @Operation(summary = "List the tasks that loops have for outside agents, oldest first")
    Page<TaskService.TaskView> open(
            Requester who, @RequestParam @Nullable Integer limit, @RequestParam @Nullable String cursor) {
        return Page.of(limit, cursor, TaskService.TaskView::id, (after, size) -> tasks.open(who, after, size));
    }

    @PostMapping("/claim")
    @Operation(summary = "Claim a loop's task, or the one that has waited longest")
    @ApiResponse(responseCode = "200", description = "The task, with the claim to answer it by")
    @ApiResponse(responseCode = "204", description = "No task is free")
    ResponseEntity<TaskService.ClaimedTask> claim(
            Requester who, @RequestBody(required = false) @Nullable TaskWanted request) {
        return tasks.claim(who, request == null ? null : request.loopId())
                .map(ResponseEntity::ok)
                .orElseGet(() -> ResponseEntity.noContent().build());
    }

    @PostMapping("/{taskId}/answer")
    @Operation(summary = "Answer a claimed task")
    TaskService.TaskView answer(Requester who, @PathVariable long taskId, @RequestBody TaskAnswer request) {
        Map<String, Object> answer =
                Members.required(request.answer(), "answer", "the object that the task's prompt asks for");
        return tasks.answer(who, taskId, given(request.claim()), answer, request.patch());
    }

    @PostMapping("/{taskId}/release")
    @Operation(summary = "Give a claimed task back")
    TaskService.TaskView release(Requester who, @PathVariable long taskId, @RequestBody TaskRelease request) {
        return tasks.release(who, taskId, given(request.claim()));
    }

    private static String given(@Nullable String claim) {
        return Members.required(claim, "claim", "the one that came with the task");
    }
}
