package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
record ApiReferencePageController(PageLayout layout) {
    @GetMapping("/api-reference")
    String show(Requester requester, Model model) {
        // An update would remove what Swagger UI has drawn.
        return layout.renderWithoutUpdates(requester, "api-reference", model);
    }
}
