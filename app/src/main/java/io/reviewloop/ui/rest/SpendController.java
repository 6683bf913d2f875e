package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.service.SpendService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "spend")
record SpendController(SpendService spend) {
    record ModelUsageList(List<ModelUsage.Entry> items) {}

    @GetMapping("/spend")
    @Operation(summary = "Get what all loops have spent on reviews and on models since midnight UTC")
    SpendService.DailySpend today(Requester requester) {
        return spend.today(requester);
    }

    @GetMapping("/loops/{id}/model-usage")
    @Operation(summary = "List a loop's model runs, tokens and cost by kind of task, worker and model")
    ModelUsageList modelUsage(Requester requester, @PathVariable long id) {
        return new ModelUsageList(spend.listModelUsage(requester, id));
    }
}
