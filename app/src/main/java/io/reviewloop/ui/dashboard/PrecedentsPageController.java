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
            @RequestParam(defaultValue = "0") long before,
            Model model) {
        List<PrecedentView> found = precedents.list(requester, repository, before, PAGE_SIZE + 1);
        model.addAttribute("repository", repository)
                .addAttribute("precedents", found.stream().limit(PAGE_SIZE).toList())
                .addAttribute(
                        "older",
                        found.size() > PAGE_SIZE ? found.get(PAGE_SIZE - 1).id() : null);
        return layout.render(requester, "precedents", model);
    }

    @PostMapping("/precedents/{precedentId}/delete")
    RedirectBackView delete(Requester requester, @PathVariable long precedentId) {
        precedents.delete(requester, precedentId);
        return RedirectBackView.success("The precedent is deleted, and the judge no longer sees it.");
    }
}
