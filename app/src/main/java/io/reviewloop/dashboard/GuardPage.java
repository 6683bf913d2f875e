package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.QuarantineService;
import io.reviewloop.facade.RecordService;
import io.reviewloop.model.Quarantine;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class GuardPage {
    private static final int ENTRIES = 25;

    private final Frame frame;
    private final GuardService guard;
    private final QuarantineService quarantines;
    private final RecordService record;

    GuardPage(Frame frame, GuardService guard, QuarantineService quarantines, RecordService record) {
        this.frame = frame;
        this.guard = guard;
        this.quarantines = quarantines;
        this.record = record;
    }

    @GetMapping("/guard")
    String show(Requester who, Model model) {
        model.addAttribute("entries", who.isOperator() ? record.latest(who, null, ENTRIES) : null);
        model.addAttribute("granted", guard.granted(who));
        return frame.around(who, "guard", model);
    }

    @PostMapping("/guard/decisions/{decision}/grant")
    Back grant(Requester who, @PathVariable String decision) {
        boolean inLoop = guard.grant(who, decision, GuardService.USUAL_MINUTES).loopId() != null;
        return Back.success("Granted for an hour; the Guard page can withdraw it. "
                + (inLoop ? "If a fix was stopped by it, ask for that fix again." : "Tell the agent to try again."));
    }

    @PostMapping("/guard/decisions/{decision}/dismiss")
    Back dismiss(Requester who, @PathVariable String decision) {
        guard.dismiss(who, decision);
        return Back.success("Dismissed. The call stays refused.");
    }

    @PostMapping("/guard/decisions/{decision}/withdraw")
    Back withdraw(Requester who, @PathVariable String decision) {
        guard.withdraw(who, decision);
        return Back.success("Withdrawn. The call is held again if it is repeated.");
    }

    @PostMapping("/guard/quarantine")
    Back quarantine(
            Requester who, @RequestParam Quarantine.Kind kind, @RequestParam String name, @RequestParam String reason) {
        quarantines.impose(who, kind, name, reason);
        return Back.success("In quarantine.");
    }

    @PostMapping("/guard/release")
    Back release(Requester who, @RequestParam Quarantine.Kind kind, @RequestParam String name) {
        quarantines.release(who, kind, name);
        return Back.success("Released. Resume any loop that handed off for it.");
    }
}
