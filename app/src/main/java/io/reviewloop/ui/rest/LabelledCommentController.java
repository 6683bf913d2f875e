package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.eval.LabelledComment;
import io.reviewloop.loop.eval.LabelledCommentService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "evaluation")
record LabelledCommentController(LabelledCommentService labels) {
    @GetMapping("/labelled-comments")
    @Operation(summary = "List decided findings as labelled comments, for reviewloop eval")
    Page<LabelledComment> list(
            Requester requester,
            @RequestParam @Nullable String repository,
            @RequestParam(defaultValue = "false") boolean peopleOnly,
            Page.Request page) {
        return page.load(
                comment -> Long.parseLong(comment.id()),
                (after, size) -> labels.list(requester, repository, peopleOnly, after, size));
    }
}
