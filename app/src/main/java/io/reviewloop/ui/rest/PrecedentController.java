package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.precedent.PrecedentView;
import io.reviewloop.loop.service.PrecedentService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/precedents")
@Tag(name = "precedents")
record PrecedentController(PrecedentService precedents) {
    @GetMapping
    @Operation(summary = "List what people decided about findings, newest first")
    Page<PrecedentView> listPrecedents(
            Requester requester, @RequestParam @Nullable String repository, Page.Request page) {
        return page.load(PrecedentView::id, (before, size) -> precedents.list(requester, repository, before, size));
    }

    @PostMapping("/{precedentId}/delete")
    @Operation(summary = "Delete a precedent, so that the judge no longer sees it")
    PrecedentView deletePrecedent(Requester requester, @PathVariable long precedentId) {
        return precedents.delete(requester, precedentId);
    }
}
