package io.reviewloop.dashboard;

import io.reviewloop.loop.GuardService;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Refusal;
import java.util.List;

/** What the guard needs a person for, as a page shows it. {@code total} also counts held calls that are not shown. */
public record GuardPanel(List<Refusal> held, List<Quarantine> quarantines, int total) {
    private static final int SHOWN = 10;

    static GuardPanel of(GuardService guard) {
        List<Quarantine> quarantines = guard.quarantines();
        return new GuardPanel(guard.held(null, SHOWN), quarantines, guard.countHeld() + quarantines.size());
    }

    static GuardPanel of(GuardService guard, LoopView loop) {
        List<Refusal> held = guard.held(loop.id(), SHOWN);
        List<Quarantine> quarantines = guard.quarantines().stream()
                .filter(each -> each.name()
                        .equalsIgnoreCase(each.kind() == Quarantine.Kind.WORKER ? loop.worker() : loop.repository()))
                .toList();
        return new GuardPanel(held, quarantines, held.size() + quarantines.size());
    }

    public int more() {
        return total - held.size() - quarantines.size();
    }
}
