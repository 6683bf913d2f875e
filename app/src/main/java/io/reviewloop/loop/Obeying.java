package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Actor;
import io.reviewloop.model.Command;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.SeenReview;
import io.reviewloop.text.Replies;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Carries out a command from a comment just as the API would, and lets its author know. */
@Component
record Obeying(
        GitHubs githubs,
        Runs runs,
        Rulings rulings,
        Writes writes,
        StatusComment statusComment,
        Store store,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Obeying.class);

    void obey(Context context, Command command) {
        Loop loop = context.loop();
        if (!isFromWriter(context, command)) {
            // Any answer would let a stranger make us write.
            store.fenced(loop, () -> store.receipts().add(loop.id(), command, null, false));
            return;
        }
        try {
            store.fenced(loop, () -> {
                store.receipts().add(loop.id(), command, null, true);
                carryOut(context, command);
                // The command has ended this pass, and the next one acknowledges it.
                store.timers().setDue(loop.id(), clock.instant());
            });
        } catch (Problem refused) {
            store.fenced(loop, () -> store.receipts().add(loop.id(), command, refused.getMessage(), true));
        }
    }

    private boolean isFromWriter(Context context, Command command) {
        if (command.thread() != null) {
            return requireNonNull(context.snapshot().threadsById().get(command.thread())).comments().stream()
                    .anyMatch(comment -> comment.url().equals(command.url()) && comment.byWriter());
        }
        return Writers.include(
                githubs.of(context.loop().ref()), context.pullRequest().ref(), command.author());
    }

    private void carryOut(Context context, Command command) {
        Loop loop = context.loop();
        switch (command.verb()) {
            case PAUSE ->
                runs.interrupt(
                        loop,
                        LoopState.PAUSED,
                        "Paused by %s. Comment `/reviewloop resume` to go on.".formatted(command.author()),
                        "@" + command.author());
            case STOP ->
                runs.interrupt(
                        loop,
                        LoopState.STOPPED,
                        "Stopped by %s. Comment `/reviewloop resume` to go on.".formatted(command.author()),
                        "@" + command.author());
            case RESUME ->
                runs.resume(loop, "Resumed by %s.".formatted(command.author()), authorOf(command), command.at());
            case START -> start(loop, command);
            case FIX -> decide(context, command, Action.FIX);
            case DECLINE -> decide(context, command, Action.DECLINE);
            case ACCEPT -> accept(context, command);
            case UNKNOWN ->
                throw Problem.invalid(
                        "That is not a command. Use `/reviewloop start`, `pause`, `resume`, `stop` or `accept`, or in a thread `/reviewloop fix` or `/reviewloop decline` with a reason.");
        }
    }

    /** A loop that runs already is what was asked for, and the thumbs-up says so. */
    private void start(Loop loop, Command command) {
        LoopState state = loop.status().state();
        String actor = "@" + command.author();
        if (state.hasEnded()) {
            runs.startAgain(loop, loop.options(), actor, command.at());
        } else if (state.canResume()) {
            runs.resume(loop, "Resumed by %s.".formatted(command.author()), authorOf(command), command.at());
        }
    }

    /** Accepts the open doubts and advice of the reviews that the command's author could have read. */
    private void accept(Context context, Command command) {
        if (command.thread() != null) {
            throw Problem.invalid(
                    "That command accepts doubts and advice about whole reviews, so give it in the conversation. In a thread, use `/reviewloop fix` or `/reviewloop decline`.");
        }
        Set<NodeId> reviews = context.ledger().reviews().stream()
                .filter(review -> !review.submittedAt().isAfter(command.at()))
                .map(SeenReview::id)
                .collect(Collectors.toSet());
        List<Finding> open = context.ledger()
                .findings(finding -> finding.isAboutWholeReview()
                        && finding.is(Action.ESCALATE)
                        && reviews.contains(finding.remark().reviewId()));
        if (open.isEmpty()) {
            throw Problem.invalid("There is no doubt or advice to accept.");
        }
        String reason = command.text().isEmpty() ? "Accepted by %s.".formatted(command.author()) : command.text();
        Decision accepted = Rulings.decision(Action.DECLINE, reason, authorOf(command));
        open.forEach(
                finding -> rulings.rule(context.loop(), context.snapshot(), finding.id(), accepted, authorOf(command)));
    }

    private void decide(Context context, Command command, Action action) {
        if (command.thread() == null) {
            throw Problem.invalid(
                    "That command decides one finding, so give it as a reply in the finding's thread. A finding with no thread is decided on the dashboard.");
        }
        if (requireNonNull(context.snapshot().threadsById().get(command.thread()))
                .resolved()) {
            throw Problem.invalid("That thread is resolved. Reopen it, and give the command again.");
        }
        Finding finding = context.ledger()
                .findingFor(command.thread().value())
                .orElseThrow(
                        () -> Problem.invalid(
                                "That thread is newer than the loop's last run. Start the loop again, and repeat the command."));
        rulings.rule(
                context.loop(),
                context.snapshot(),
                finding.id(),
                Rulings.decision(action, command.text(), authorOf(command)),
                authorOf(command));
    }

    private static Actor authorOf(Command command) {
        return Actor.person("@" + command.author());
    }

    void acknowledge(Context context, Command command, @Nullable String refusal) {
        Loop loop = context.loop();
        try {
            if (refusal == null) {
                writes.mutate(
                        loop,
                        Intent.Kind.REACT,
                        command.id().value(),
                        mutations -> mutations.thumbUp(command.id()),
                        sent -> {});
            } else if (!context.snapshot().refusedCommands().contains(command.id())) {
                writes.mutate(
                        loop,
                        Intent.Kind.REFUSE,
                        command.id().value(),
                        mutations -> mutations.addComment(loop.nodeId(), Replies.refusal(command, refusal)),
                        posted -> store.receipts().markAcknowledged(loop.id(), command));
            }
        } catch (GitHubException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            log.warn("{}: a command cannot be acknowledged. {}", loop.ref(), e.getMessage());
        }
        if (refusal == null && !loop.status().state().isRunning()) {
            statusComment.show(context.snapshot(), context.ledger(), loop.status());
        }
        store.fenced(loop, () -> store.receipts().markAcknowledged(loop.id(), command));
    }
}
