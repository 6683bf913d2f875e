package io.reviewloop.rules;

import io.reviewloop.model.Command;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Commands in comments: each is obeyed once, and then acknowledged. */
final class Obedience {
    private Obedience() {}

    static Optional<Step> next(Situation at) {
        if (at.mode() == Mode.DRY_RUN || !at.pullRequest().isOpen()) {
            return Optional.empty();
        }
        Map<NodeId, Command.Receipt> receipts =
                at.ledger().receipts().stream().collect(Collectors.toMap(Command.Receipt::id, receipt -> receipt));
        // All are obeyed before any is acknowledged, so that a stop cannot be held up by a write that fails.
        return at.snapshot().commands().stream()
                .filter(command -> !receipts.containsKey(command.id()) && isCurrent(command, at.ledger()))
                .min(Comparator.comparing(Command::at))
                .<Step>map(command -> new Step.Obey(command, "Reading a command from %s.".formatted(command.author())))
                .or(() -> at.snapshot().commands().stream()
                        .flatMap(command -> acknowledgement(command, receipts.get(command.id())).stream())
                        .findFirst());
    }

    /** An old "stop" must not end a new run. A decision holds however old it is, unless we have replied since. */
    private static boolean isCurrent(Command command, Ledger ledger) {
        Loop loop = ledger.loop();
        if (command.decidesFinding() && command.thread() != null) {
            // A reply that is known only from its marker followed a command whose receipt was lost with it.
            boolean receiptLost = ledger.findingFor(command.thread().value())
                    .map(Finding::answer)
                    .filter(Finding.Answer::adopted)
                    .isPresent();
            return !command.answered() || (isSince(command, loop.createdAt()) && !receiptLost);
        }
        return isSince(command, loop.runStartedAt());
    }

    /** GitHub's times have whole seconds. */
    private static boolean isSince(Command command, Instant start) {
        return !command.at().isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }

    private static Optional<Step> acknowledgement(Command command, Command.@Nullable Receipt receipt) {
        return receipt == null || receipt.acknowledged()
                ? Optional.empty()
                : Optional.of(new Step.Acknowledge(
                        command, receipt.refusal(), "Acknowledging a command from %s.".formatted(command.author())));
    }
}
