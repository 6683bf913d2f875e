package io.reviewloop.ui.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.VerificationService;
import io.reviewloop.workspace.build.BuildLog;
import io.reviewloop.workspace.build.VerificationPlan;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "loops")
record VerificationController(VerificationService verification) {
    @GetMapping("/api/v1/loops/{id}/verification")
    @Operation(summary = "Get the commands that verify a loop's fixes, where each came from, and how they are confined")
    VerificationPlan verification(Requester requester, @PathVariable long id) {
        return verification.get(requester, id);
    }

    @GetMapping("/api/v1/loops/{id}/verifications")
    @Operation(summary = "List the builds that a loop has run, oldest first")
    Page<BuildLog> builds(Requester requester, @PathVariable long id, Page.Request page) {
        return page.load(BuildLog::id, (after, size) -> verification.builds(requester, id, after, size));
    }

    @GetMapping("/api/v1/loops/{id}/verifications/{buildId}/log")
    @Operation(summary = "Get a build's whole log, as text")
    ResponseEntity<String> log(Requester requester, @PathVariable long id, @PathVariable long buildId) {
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
                .body(verification.log(requester, id, buildId));
    }
}
