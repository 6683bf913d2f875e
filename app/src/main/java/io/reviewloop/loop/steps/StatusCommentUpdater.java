package io.reviewloop.loop.steps;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.messages.StatusCommentText;
import io.reviewloop.loop.precedent.InstructionSuggester;
import io.reviewloop.loop.precedent.PrecedentStore;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps a loop's status comment up to date. A method returns a wait if the edit has no turn to write. */
@Component
public record StatusCommentUpdater(
        GitHubClientRegistry githubs,
        GitHubWriter writes,
        LoopDatabase database,
        PrecedentStore precedents,
        LeaseGate leases,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(StatusCommentUpdater.class);
    private static final int MAX_INSTRUCTIONS = 5;

    /** A finding with no thread counts as answered once the status comment holds its answer. */
    Optional<Step.Wait> answer(StepContext context, Step.AnswerInStatus step) {
        StoredLoop stored = context.stored();
        LoopStatus status = LoopStatus.during(step, stored);
        StatusCommentText text = render(status, context.snapshot(), stored, step.findings());
        return publish(context.snapshot(), stored, status, text, step.findings());
    }

    private StatusCommentText render(LoopStatus status, Snapshot snapshot, StoredLoop stored, List<Finding> answering) {
        var setting = new StatusCommentText.Setting(
                leases.isRun(stored.loop()), snapshot.statusSource().trustedBody());
        return StatusCommentText.of(status, stored, answering, instructions(snapshot, stored), setting);
    }

    /** The text that a run leaves behind. */
    public String renderLast(LoopStatus status, Snapshot snapshot, StoredLoop stored) {
        boolean hidesRound = stored.loop().options().mode() == Mode.APPROVE && isPausedOrStopped(stored.loop());
        return render(status, snapshot, hidesRound ? withoutUnapprovedRound(stored) : stored, List.of())
                .body();
    }

    /** This runs before the state is stored, so that a crash in between cannot leave the comment out of date. */
    public Optional<Step.Wait> update(Snapshot snapshot, StoredLoop stored, Step.EndOfPass step) {

        Mode mode = stored.loop().options().mode();
        // In APPROVE mode nothing about a round is shown before its approval. In AUTO mode the comment has to tell
        // people why the loop waits.
        boolean mustNotWrite = !snapshot.pullRequest().isOpen()
                || step.isReadBack()
                || mode == Mode.DRY_RUN
                || leases.leavesComment(snapshot, stored.loop(), step)
                || (step instanceof Step.Propose && mode == Mode.APPROVE);
        return !mustNotWrite && needsComment(snapshot, stored, step)
                ? show(snapshot, stored, LoopStatus.during(step, stored))
                : Optional.empty();
    }

    private boolean needsComment(Snapshot snapshot, StoredLoop stored, Step step) {
        Loop loop = stored.loop();
        if (isPausedOrStopped(loop)) {
            boolean exists = snapshot.statusComment() != null || loop.statusCommentId() != null;
            return exists && database.scheduleStore().isFinalStatusEditPending(loop.id());
        }
        boolean isForTheAuthor = step instanceof Step.Pause || step.cause() instanceof Cause.MergeConflict;
        return isForTheAuthor || stored.round() > 0 || !stored.findings().isEmpty() || snapshot.statusComment() != null;
    }

    private static boolean isPausedOrStopped(Loop loop) {
        LoopState state = loop.status().state();
        return state == LoopState.PAUSED || state == LoopState.STOPPED;
    }

    Optional<Step.Wait> show(Snapshot snapshot, StoredLoop stored, LoopStatus status) {
        Loop loop = stored.loop();
        if (!isPausedOrStopped(loop)) {
            return write(snapshot, stored, status);
        }
        StoredLoop shown = loop.options().mode() == Mode.APPROVE ? withoutUnapprovedRound(stored) : stored;
        Optional<Step.Wait> wait = write(
                snapshot,
                shown,
                LoopStatus.during(new Step.StayInactive(status.state(), null, status.watch(), status.cause()), shown));
        if (wait.isEmpty()) {
            database.runFenced(loop, () -> database.scheduleStore().clearFinalStatusEdit(loop.id()));
        }
        return wait;
    }

    /** A loop can stop in the middle of a round, and its last edit must not publish unapproved decisions. */
    private static StoredLoop withoutUnapprovedRound(StoredLoop stored) {
        return new StoredLoop(
                stored.loop(),
                stored.reviews(),
                stored.requests(),
                stored.findings(finding -> finding.answer() != null
                        || finding.isFixed()
                        || finding.effectiveDecision().isEmpty()
                        || finding.isDecidedByRule(BuiltInRule.CHANGES_REQUESTED)
                        || finding.isDecidedByRule(BuiltInRule.DOUBT)),
                stored.changes(),
                stored.recaps(),
                stored.approved(),
                stored.openIntent(),
                stored.receipts(),
                stored.spent());
    }

    /** A line for Copilot is suggested on the pull request that set the newest of its precedents. */
    List<String> instructions(Snapshot snapshot, StoredLoop stored) {
        long loopId = stored.loop().id();
        return !snapshot.listed().roles().copilotRole().isAwaited() || !precedents.hasAnyFrom(loopId)
                ? List.of()
                : InstructionSuggester.suggest(
                                precedents.findInUse(snapshot.pullRequest().repositoryId()))
                        .stream()
                        .filter(suggestion -> suggestion.newest().loopId() == loopId)
                        .map(InstructionSuggester.Suggestion::line)
                        .limit(MAX_INSTRUCTIONS)
                        .toList();
    }

    private Optional<Step.Wait> write(Snapshot snapshot, StoredLoop stored, LoopStatus status) {
        StatusCommentText text = render(status, snapshot, stored, List.of());
        List<UnseenWrite> unseen = database.intents()
                .findUnseenSince(stored.loop().id(), ReadLagRules.lagHorizon(clock.instant(), limits.get()));
        if (ReadLagRules.statusCommentHas(text.digest(), snapshot, unseen)) {
            return Optional.empty();
        }
        try {
            return publish(snapshot, stored, status, text, List.of());
        } catch (GitHubException e) {
            // A rejected edit, for example in a locked conversation, must not keep the loop from ending.
            if (!e.isRejection()) {
                throw e;
            }
            log.warn(
                    "{}: the status comment cannot be written. {}",
                    stored.loop().ref(),
                    e.getMessage());
            return Optional.empty();
        }
    }

    /** Updates the comment after a failed pass, when GitHub may be failing. Returns when to retry, if that is known. */
    public Optional<Instant> tryToUpdate(StoredLoop stored, Step.EndOfPass step) {
        try {
            Snapshot snapshot = githubs.clientFor(stored.loop().ref())
                    .snapshot(stored.loop().nodeId())
                    .forReviewers(stored.loop().reviewerRoles(), BotSignals.NONE);
            return update(snapshot, stored, step).map(Step.Wait::until);
        } catch (LoopDatabase.SupersededException e) {
            throw e;
        } catch (RuntimeException e) {
            log.warn(
                    "{}: the status comment does not show the hand-off. {}",
                    stored.loop().ref(),
                    e.getMessage());
            return e instanceof GitHubException api ? api.until() : Optional.empty();
        }
    }

    /** The carried state is not part of the digest, so a change of it alone costs a service no edit. */
    private Optional<Step.Wait> publish(
            Snapshot snapshot, StoredLoop stored, LoopStatus status, StatusCommentText text, List<Finding> answered) {
        return leases.publish(
                text.body(),
                status,
                snapshot,
                stored,
                body -> editOrAdd(snapshot, stored.loop(), new StatusCommentText(body, text.digest()), answered));
    }

    private Optional<Step.Wait> editOrAdd(
            Snapshot snapshot, Loop loop, StatusCommentText text, List<Finding> answered) {
        Function<GitHubMutations.PostedComment, List<LoopEvent>> eventsOf = posted -> {
            List<LoopEvent> events = new ArrayList<>();
            answered.forEach(finding -> events.add(new FindingEvent.Answered(finding, posted.url())));
            events.add(new RunEvent.StatusCommentPosted(posted.id()));
            return events;
        };
        // The stored id covers the time in which GitHub does not list a new comment yet.
        Set<NodeId> ids = new LinkedHashSet<>();
        Optional.ofNullable(snapshot.statusComment()).ifPresent(listed -> ids.add(listed.id()));
        Optional.ofNullable(loop.statusCommentId()).ifPresent(ids::add);
        for (NodeId id : ids) {
            try {
                return writes.mutate(
                        loop,
                        WriteIntent.Kind.STATUS,
                        text.digest(),
                        github -> eventsOf.apply(github.editComment(id, text.body())));
            } catch (GitHubException e) {
                if (e.kind() != GitHubException.Kind.NOT_FOUND) {
                    throw e;
                }
                log.info("{}: a status comment is deleted, or is an earlier credential's", loop.ref());
            }
        }
        return writes.mutate(
                loop,
                WriteIntent.Kind.STATUS,
                text.digest(),
                github -> eventsOf.apply(github.addComment(loop.nodeId(), text.body())));
    }
}
