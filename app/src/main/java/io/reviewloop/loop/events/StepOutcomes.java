package io.reviewloop.loop.events;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.Recap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Pure functions that return the events that follow from a step, where that depends on the stored loop. */
public final class StepOutcomes {

    private StepOutcomes() {}

    /** Returns the events that are stored together with the status that a step gives the loop. */
    public static List<LoopEvent> ofStatus(Step step, StoredLoop stored) {
        List<LoopEvent> events = new ArrayList<>();
        if (step instanceof Step.HandOff handOff) {
            handOff.unjudged().forEach(id -> events.add(new FindingEvent.HandedOff(id)));
            if (handOff.causedByChecks()) {
                events.add(new ChangeEvent.ChecksReported(true));
            }
        } else if (step instanceof Step.Reactivate && stored.loop().status().watch() == MonitoringMode.CHECKS) {
            // The checks have passed after all, so a later resume has nothing to waive.
            events.add(new ChangeEvent.ChecksReported(false));
        }
        return events;
    }

    /** At a limit the loop hands off whatever the verdict is, so it reverts nothing. */
    public static List<LoopEvent> ofRecap(StoredLoop stored, Recap recap, boolean atLimit) {
        List<LoopEvent> events = new ArrayList<>(List.of(new RunEvent.Recapped(recap)));
        if (recap.verdict() == Recap.Verdict.REVERT_AND_SHIP && !atLimit) {
            events.addAll(scheduleReverts(stored, change -> recap.revertRounds().contains(change.round())));
        }
        return events;
    }

    /** Also discards any prepared change, because it was made for another set of reverts. */
    static List<LoopEvent> scheduleReverts(StoredLoop stored, Predicate<Change> shouldRevert) {
        if (stored.isPushUnconfirmed()) {
            throw Problem.conflict(
                    "A push is under way, and may be on the branch already. Let the loop find that out first; resume it if it is not running.");
        }
        List<LoopEvent> events = discardPrepared(stored, change -> true);
        for (Change fix : stored.unrevertedFixes()) {
            events.add(new ChangeEvent.RevertStateChanged(
                    fix.id(), shouldRevert.test(fix) ? Change.RevertState.TO_REVERT : Change.RevertState.STANDING));
        }
        return events;
    }

    /** Returns a list to which the caller may add. */
    static List<LoopEvent> discardPrepared(StoredLoop stored, Predicate<Change> which) {
        return stored.changes(Change.State.PREPARED).stream()
                .filter(which)
                .map(change -> new ChangeEvent.Discarded(change.id()))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
