package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.repository.WriteAccessCheck;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Runs a slash command in the same way as the API would, and acknowledges it to its author. */
@Component
record SlashCommandHandler(
        GitHubClientRegistry githubs,
        LoopLifecycle lifecycle,
        ManualDecisionHandler decisionHandler,
        GitHubWriter writes,
        StatusCommentUpdater statusComment,
        LeaseGate leases,
        LoopDatabase database,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(SlashCommandHandler.class);

    void handle(StepContext context, SlashCommand command) {
        Loop loop = context.loop();
        if (!isFromWriter(context, command)) {
            // No reply is posted, because that would let a person without write access make us write.
            database.record(loop, new RunEvent.CommandHandled(command, null, false));
            return;
        }
        try {
            database.runFenced(loop, () -> {
                database.record(loop, new RunEvent.CommandHandled(command, null, true));
                execute(context, command);
                // The command has ended this pass, so the next pass acknowledges it.
                database.scheduleStore().setDue(loop.id(), clock.instant());
            });
        } catch (Problem rejected) {
            database.record(loop, new RunEvent.CommandHandled(command, rejected.getMessage(), true));
        }
    }

    private boolean isFromWriter(StepContext context, SlashCommand command) {
        if (command.thread() != null) {
            return requireNonNull(context.snapshot().threadsById().get(command.thread())).comments().stream()
                    .anyMatch(comment -> comment.url().equals(command.url()) && comment.byWriter());
        }
        return WriteAccessCheck.hasWriteAccess(
                githubs.clientFor(context.loop().ref()), context.pullRequest().ref(), command.author());
    }

    private void execute(StepContext context, SlashCommand command) {
        Loop loop = context.loop();
        String author = command.author();
        boolean renewsLimits = command.verb() == SlashCommand.Verb.RESUME || command.verb() == SlashCommand.Verb.START;
        if (renewsLimits && leases.isRun(loop)) {
            // Only --renew renews a run's limits. The pass that follows ends any wait that can end.
            return;
        }
        switch (command.verb()) {
            case PAUSE -> lifecycle.pauseOrStop(loop, LoopState.PAUSED, new Cause.Paused(author), authorOf(command));
            case STOP -> lifecycle.pauseOrStop(loop, LoopState.STOPPED, new Cause.Stopped(author), authorOf(command));
            case RESUME -> resume(loop, command);
            case START -> start(loop, command);
            case FIX -> decide(context, command, Action.FIX);
            case DECLINE -> decide(context, command, Action.DECLINE);
            case ACCEPT -> accept(context, command);
            case UNKNOWN ->
                throw Problem.invalid(
                        "That is not a command. Use `/reviewloop start`, `pause`, `resume`, `stop` or `accept`, or in a thread `/reviewloop fix` or `/reviewloop decline` with a reason.");
        }
    }

    /** Starting a loop that is already running is not an error, and gets a thumbs-up too. */
    private void start(Loop loop, SlashCommand command) {
        LoopState state = loop.status().state();
        if (state.hasEnded()) {
            lifecycle.restart(loop, loop.options(), "@" + command.author(), command.at());
        } else if (state.canResume()) {
            resume(loop, command);
        }
    }

    private void resume(Loop loop, SlashCommand command) {
        lifecycle.resume(loop, "Resumed by %s.".formatted(command.author()), authorOf(command), command.at());
    }

    private void accept(StepContext context, SlashCommand command) {
        if (command.thread() != null) {
            throw Problem.invalid(
                    "That command accepts doubts and advice about whole reviews, so give it in the conversation. In a thread, use `/reviewloop fix` or `/reviewloop decline`.");
        }
        List<Finding> open = ManualActions.findingsToAccept(context.stored(), command.at());
        String reason = command.text().isEmpty() ? "Accepted by %s.".formatted(command.author()) : command.text();
        Decision accepted = ManualDecisionHandler.decision(Action.DECLINE, reason, authorOf(command));
        open.forEach(finding ->
                decisionHandler.apply(context.loop(), context.snapshot(), finding.id(), accepted, authorOf(command)));
    }

    private void decide(StepContext context, SlashCommand command, Action action) {
        if (command.thread() == null) {
            throw Problem.invalid(
                    "That command decides one finding, so give it as a reply in the finding's thread. A finding with no thread is decided on the dashboard.");
        }
        if (requireNonNull(context.snapshot().threadsById().get(command.thread()))
                .resolved()) {
            throw Problem.invalid("That thread is resolved. Reopen it, and give the command again.");
        }
        Finding finding = context.stored()
                .findingFor(command.thread().value())
                .orElseThrow(
                        () -> Problem.invalid(
                                "That thread is newer than the loop's last run. Start the loop again, and repeat the command."));
        Decision decision = ManualDecisionHandler.decision(action, command.text(), authorOf(command));
        decisionHandler.apply(context.loop(), context.snapshot(), finding.id(), decision, authorOf(command));
    }

    private static Actor authorOf(SlashCommand command) {
        return Actor.person("@" + command.author());
    }

    Optional<Step.Wait> acknowledge(StepContext context, SlashCommand command, @Nullable String rejection) {
        Loop loop = context.loop();
        Optional<Step.Wait> wait = respond(context, command, rejection);
        if (wait.isEmpty() && rejection == null && !loop.status().state().isRunning()) {
            wait = statusComment.show(context.snapshot(), context.stored(), loop.status());
        }
        if (wait.isEmpty()) {
            database.record(loop, new RunEvent.CommandAcknowledged(command.id()));
        }
        return wait;
    }

    private Optional<Step.Wait> respond(StepContext context, SlashCommand command, @Nullable String rejection) {
        Loop loop = context.loop();
        try {
            if (rejection == null) {
                return writes.mutate(loop, WriteIntent.Kind.REACT, command.id().value(), github -> {
                    github.addThumbsUp(command.id());
                    return List.of();
                });
            } else if (!context.snapshot().rejectedCommands().contains(command.id())) {
                return writes.mutate(loop, WriteIntent.Kind.REFUSE, command.id().value(), github -> {
                    github.addComment(loop.nodeId(), ReplyRenderer.renderRejection(command, rejection));
                    return List.of(new RunEvent.CommandAcknowledged(command.id()));
                });
            }
        } catch (GitHubException e) {
            if (!e.isRejection()) {
                throw e;
            }
            log.warn("{}: a command cannot be acknowledged. {}", loop.ref(), e.getMessage());
        }
        return Optional.empty();
    }
}
