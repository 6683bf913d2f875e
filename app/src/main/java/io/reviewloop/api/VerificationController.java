package io.reviewloop.api;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.VerificationService;
import io.reviewloop.model.VerificationPlan;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "loops")
class VerificationController {
    private final VerificationService verification;

    VerificationController(VerificationService verification) {
        this.verification = verification;
    }

    @GetMapping("/api/v1/loops/{id}/verification")
    @Operation(summary = "Get the commands that verify a loop's fixes, where each came from, and how they are confined")
    VerificationPlan verification(Requester who, @PathVariable long id) {
        return verification.get(who, id);
    }
}
