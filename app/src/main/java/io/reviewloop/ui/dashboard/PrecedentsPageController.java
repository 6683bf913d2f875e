package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.precedent.PrecedentView;
import io.reviewloop.loop.service.PrecedentService;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record PrecedentsPageController(PageLayout layout, PrecedentService precedents) {
    private static final int PAGE_SIZE = 25;

    @GetMapping("/precedents")
    String show(
            Requester requester,
            @RequestParam(defaultValue = "") String repository,
            @RequestParam(defaultValue = "") List<Long> before,
            Model model) {
        model.addAttribute("repository", repository)
                .addAttribute(
                        "precedents",
                        CursorPage.load(
                                "before",
                                before,
                                PAGE_SIZE,
                                PrecedentView::id,
                                (id, limit) -> precedents.list(requester, repository, id, limit)));
        return layout.render(requester, "precedents", model);
    }

    @PostMapping("/precedents/{precedentId}/delete")
    RedirectBackView delete(Requester requester, @PathVariable long precedentId) {
        precedents.delete(requester, precedentId);
        return RedirectBackView.success("The precedent is deleted, and the judge no longer sees it.");
    }
}
