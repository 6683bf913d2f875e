package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.loop.service.QuarantineService;
import java.util.List;

/** The held calls and quarantines that need a person. {@code total} also counts held calls that are not shown. */
public record GuardPanel(List<GuardService.CallView> held, List<Quarantine> quarantines, int total) {
    private static final int MAX_HELD_CALLS = 10;

    static GuardPanel of(Requester requester, GuardService guard, QuarantineService quarantines) {
        List<Quarantine> visibleQuarantines = quarantines.list(requester);
        return new GuardPanel(
                guard.describe(requester, guard.held(requester, MAX_HELD_CALLS)),
                visibleQuarantines,
                guard.countHeld(requester) + visibleQuarantines.size());
    }

    static GuardPanel of(Requester requester, GuardService guard, QuarantineService quarantines, long loopId) {
        var held = guard.describe(requester, guard.listHeldByLoop(requester, loopId, MAX_HELD_CALLS));
        List<Quarantine> loopQuarantines = quarantines.listForLoop(requester, loopId);
        return new GuardPanel(held, loopQuarantines, held.size() + loopQuarantines.size());
    }

    public int more() {
        return total - held.size() - quarantines.size();
    }
}
