package io.reviewloop.loop.rules;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules for slash commands: each is run once, and then acknowledged. */
final class SlashCommandRules {
    private SlashCommandRules() {}

    static Optional<Step> next(RuleInput input) {
        if (input.mode() == Mode.DRY_RUN || !input.pullRequest().isOpen()) {
            return Optional.empty();
        }
        Map<NodeId, SlashCommand.Receipt> receipts = input.stored().receipts().stream()
                .collect(Collectors.toMap(SlashCommand.Receipt::id, receipt -> receipt));
        // All commands run before any is acknowledged, so that a failing write cannot delay a stop.
        return unhandled(input)
                .min(Comparator.comparing(SlashCommand::at))
                .<Step>map(command ->
                        new Step.RunCommand(command, "Reading a command from %s.".formatted(command.author())))
                .or(() -> input.snapshot().commands().stream()
                        .flatMap(command -> acknowledgement(command, receipts.get(command.id())).stream())
                        .findFirst());
    }

    static Stream<SlashCommand> unhandled(RuleInput input) {
        Set<NodeId> handled = input.stored().handledCommands();
        return input.snapshot().commands().stream()
                .filter(command -> !handled.contains(command.id()) && isCurrent(command, input.stored()));
    }

    /** An old "stop" must not end a new run, but an old decision applies unless we have replied since. */
    private static boolean isCurrent(SlashCommand command, StoredLoop stored) {
        Loop loop = stored.loop();
        if (command.decidesFinding() && command.thread() != null) {
            // If our reply is known only from its marker, the command was handled and its receipt was lost.
            boolean receiptLost = stored.findingFor(command.thread().value())
                    .map(Finding::answer)
                    .filter(Finding.Answer::adopted)
                    .isPresent();
            return !command.answered() || (isAtOrAfter(command, loop.createdAt()) && !receiptLost);
        }
        return isAtOrAfter(command, loop.runStartedAt());
    }

    /** Compares in whole seconds, which is the precision of GitHub's timestamps. */
    private static boolean isAtOrAfter(SlashCommand command, Instant start) {
        return !command.at().isBefore(start.truncatedTo(ChronoUnit.SECONDS));
    }

    private static Optional<Step> acknowledgement(SlashCommand command, SlashCommand.@Nullable Receipt receipt) {
        return receipt == null || receipt.acknowledged()
                ? Optional.empty()
                : Optional.of(new Step.AcknowledgeCommand(
                        command, receipt.rejection(), "Acknowledging a command from %s.".formatted(command.author())));
    }
}
