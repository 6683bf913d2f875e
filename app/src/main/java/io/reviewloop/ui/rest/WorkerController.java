package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.WorkerService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "loops")
record WorkerController(WorkerService workers) {

    @GetMapping("/api/v1/worker")
    @Operation(summary = "Get the worker that a new loop would use, and what to expect of it")
    WorkerService.WorkerView getWorker(Requester requester) {
        return workers.get(requester);
    }
}
