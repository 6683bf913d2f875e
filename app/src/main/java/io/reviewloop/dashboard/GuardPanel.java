package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.QuarantineService;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Refusal;
import java.util.List;

/** What the guard needs a person for, as a page shows it. {@code total} also counts held calls that are not shown. */
public record GuardPanel(List<Refusal> held, List<Quarantine> quarantines, int total) {
    private static final int SHOWN = 10;

    static GuardPanel of(Requester who, GuardService guard, QuarantineService quarantines) {
        List<Quarantine> theirs = quarantines.list(who);
        return new GuardPanel(guard.held(who, SHOWN), theirs, guard.countHeld(who) + theirs.size());
    }

    static GuardPanel of(Requester who, GuardService guard, QuarantineService quarantines, long loopId) {
        List<Refusal> held = guard.heldIn(who, loopId, SHOWN);
        List<Quarantine> over = quarantines.over(who, loopId);
        return new GuardPanel(held, over, held.size() + over.size());
    }

    public int more() {
        return total - held.size() - quarantines.size();
    }
}
