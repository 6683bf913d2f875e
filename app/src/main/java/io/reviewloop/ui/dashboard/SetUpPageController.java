package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.ui.doctor.SetUpService;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record SetUpPageController(PageLayout layout, SetUpService setUp) {
    static final String PATH = "/setup";

    @GetMapping(PATH)
    String show(Requester requester, Model model) {
        SetUpService.Report report = setUp.get(requester);
        model.addAttribute("report", report)
                .addAttribute("failures", report.count(DoctorResult.Level.FAILURE))
                .addAttribute("warnings", report.count(DoctorResult.Level.WARNING));
        return layout.render(requester, "setup", model);
    }

    @PostMapping(PATH)
    RedirectBackView checkAgain(
            Requester requester,
            @RequestParam(defaultValue = "") String pullRequest,
            @RequestParam(defaultValue = "false") boolean tryWorker) {
        setUp.checkAgain(requester, pullRequest, tryWorker);
        return RedirectBackView.success("The checks have started.");
    }
}
