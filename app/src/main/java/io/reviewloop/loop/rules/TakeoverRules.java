package io.reviewloop.loop.rules;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.platform.ids.NodeId;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the slash commands that are settled already, so that a loop with another database does not repeat them. */
public final class TakeoverRules {

    private TakeoverRules() {}

    /** Returns receipts for the slash commands that a service must leave, given the state that a run wrote. */
    public static List<LoopEvent> forService(CarriedState ofRun, Snapshot snapshot, StoredLoop stored) {
        boolean running = stored.loop().status().state().isRunning();
        return receipts(snapshot, stored, command -> {
            // Whoever stopped the run does not want a service to go on in its place.
            boolean stopsService = running && command.stopsOrPauses();
            // A decision that has no reply yet was lost with the run's database.
            boolean lost = command.decidesFinding() && !command.answered();
            return command.at().isBefore(ofRun.seenUntil()) && !stopsService && !lost;
        });
    }

    /**
     * Returns receipts for the slash commands that a run must leave.
     *
     * @param beforeRenewal the commands that came before {@code --renew}, which overrules a stop as resuming does
     */
    public static List<LoopEvent> forRun(List<SlashCommand> beforeRenewal, Snapshot snapshot, StoredLoop stored) {
        return receipts(snapshot, stored, command -> command.stopsOrPauses() && beforeRenewal.contains(command));
    }

    /** A command that was rejected stays so, because the rejection has told its author to give it again. */
    private static List<LoopEvent> receipts(Snapshot snapshot, StoredLoop stored, Predicate<SlashCommand> isSettled) {
        Set<NodeId> known = stored.handledCommands();
        return snapshot.commands().stream()
                .filter(command -> !known.contains(command.id()))
                .filter(command -> snapshot.rejectedCommands().contains(command.id()) || isSettled.test(command))
                .<LoopEvent>map(command -> new RunEvent.CommandHandled(command, null, false))
                .toList();
    }
}
