package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.loop.service.QuarantineService;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record GuardPageController(
        PageLayout layout, GuardService guard, QuarantineService quarantines, AuditRecordService record) {
    private static final int PAGE_SIZE = 25;

    /** What the form can quarantine. To the guard, a person's own agent is a worker whose name has a prefix. */
    enum Subject {
        REPOSITORY,
        WORKER,
        OWN_AGENT
    }

    @GetMapping("/guard")
    String show(Requester requester, @RequestParam(defaultValue = "") List<Long> before, Model model) {
        if (requester.isOperator()) {
            model.addAttribute(
                    "entries",
                    CursorPage.load(
                            "before",
                            before,
                            PAGE_SIZE,
                            AuditRecordEntry::number,
                            (number, limit) -> record.outsideLoops(requester, number, limit)));
        }
        model.addAttribute("granted", guard.describe(requester, guard.granted(requester)));
        return layout.render(requester, "guard", model);
    }

    @PostMapping("/guard/decisions/{decision}/grant")
    RedirectBackView grant(Requester requester, @PathVariable String decision) {
        boolean inLoop = guard.grant(requester, decision, GuardService.DEFAULT_GRANT_MINUTES)
                        .loopId()
                != null;
        return RedirectBackView.success("Granted for an hour; the Guard page can withdraw it. "
                + (inLoop ? "If a fix was stopped by it, ask for that fix again." : "Tell the agent to try again."));
    }

    @PostMapping("/guard/decisions/{decision}/dismiss")
    RedirectBackView dismiss(Requester requester, @PathVariable String decision) {
        guard.dismiss(requester, decision);
        return RedirectBackView.success("The call stays denied.");
    }

    @PostMapping("/guard/decisions/{decision}/withdraw")
    RedirectBackView withdraw(Requester requester, @PathVariable String decision) {
        guard.withdraw(requester, decision);
        return RedirectBackView.success("Withdrawn. The call is held again if it is repeated.");
    }

    @PostMapping("/guard/quarantine")
    RedirectBackView quarantine(
            Requester requester,
            @RequestParam("kind") Subject subject,
            @RequestParam("name") String typedName,
            @RequestParam String reason) {
        Quarantine.Kind kind = subject == Subject.REPOSITORY ? Quarantine.Kind.REPOSITORY : Quarantine.Kind.WORKER;
        String name = (subject == Subject.OWN_AGENT ? ToolCaller.OWN_CLI : "") + typedName.strip();
        List<String> warnings = quarantines.impose(requester, kind, name, reason);
        return RedirectBackView.success("The %s %s is in quarantine. %s"
                .formatted(kind.word(), name, String.join(" ", warnings))
                .strip());
    }

    @PostMapping("/guard/release")
    RedirectBackView release(Requester requester, @RequestParam Quarantine.Kind kind, @RequestParam String name) {
        quarantines.release(requester, kind, name);
        return RedirectBackView.success("Released. Resume any loop that handed off because of the quarantine.");
    }
}
