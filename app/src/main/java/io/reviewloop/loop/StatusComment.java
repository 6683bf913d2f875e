package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.Mutations;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.UnseenWrite;
import io.reviewloop.rules.ReadLag;
import io.reviewloop.text.StatusText;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps a loop's one comment on its pull request up to date. */
@Component
record StatusComment(GitHubs githubs, Writes writes, Store store, Policy.Limits limits, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(StatusComment.class);

    /** Body-only findings count as answered once this comment holds their answers. */
    void answer(Context context, Step.AnswerInStatus step) {
        Ledger ledger = context.ledger();
        publish(
                context.snapshot(),
                context.loop(),
                StatusText.of(Status.during(step, ledger), ledger, step.findings()),
                posted -> step.findings()
                        .forEach(finding -> store.findings().markAnswered(finding, posted.url(), clock.instant())));
    }

    /** Comes before the loop's state is recorded, so that a crash in between cannot leave the comment behind for good. */
    void update(Snapshot snapshot, Ledger ledger, Step.Rest step) {
        LoopState state = ledger.loop().status().state();
        Mode mode = ledger.loop().options().mode();
        // In APPROVE mode nothing of a round shows before its approval. Elsewhere people have to learn why it waits.
        boolean mustNotWrite = !snapshot.pullRequest().isOpen()
                || step.isReadBack()
                || mode == Mode.DRY_RUN
                || (step instanceof Step.Propose && mode == Mode.APPROVE);
        if (isHalted(state)) {
            boolean exists = snapshot.statusComment() != null || ledger.loop().statusCommentId() != null;
            if (!mustNotWrite
                    && exists
                    && store.timers().owesLastEdit(ledger.loop().id())) {
                show(snapshot, ledger, Status.during(step, ledger));
            }
            return;
        }
        boolean isForTheAuthor =
                step instanceof Step.Pause || (step instanceof Step.Wait wait && wait.cause() == Step.Cause.CONFLICT);
        boolean hasBegun = ledger.round() > 0 || !ledger.findings().isEmpty() || snapshot.statusComment() != null;
        if (!mustNotWrite && (hasBegun || isForTheAuthor)) {
            show(snapshot, ledger, Status.during(step, ledger));
        }
    }

    private static boolean isHalted(LoopState state) {
        return state == LoopState.PAUSED || state == LoopState.STOPPED;
    }

    void show(Snapshot snapshot, Ledger ledger, Status status) {
        Loop loop = ledger.loop();
        if (!isHalted(loop.status().state())) {
            write(snapshot, ledger, status);
            return;
        }
        Ledger shown = loop.options().mode() == Mode.APPROVE ? withoutUnapprovedRound(ledger) : ledger;
        write(
                snapshot,
                shown,
                Status.during(new Step.Remain(status.state(), null, status.watch(), status.reason()), shown));
        store.fenced(loop, () -> store.timers().clearLastEdit(loop.id()));
    }

    /** A loop can be halted in mid-round, and its last edit must not publish decisions that nobody has approved. */
    private static Ledger withoutUnapprovedRound(Ledger ledger) {
        return new Ledger(
                ledger.loop(),
                ledger.reviews(),
                ledger.requests(),
                ledger.findings(finding -> finding.answer() != null
                        || finding.isFixed()
                        || finding.verdict().isEmpty()
                        || finding.isBy(Rail.CHANGES_REQUESTED)
                        || finding.isBy(Rail.DOUBT)),
                ledger.changes(),
                ledger.recaps(),
                ledger.approved(),
                ledger.openIntent(),
                ledger.receipts(),
                ledger.spent());
    }

    private void write(Snapshot snapshot, Ledger ledger, Status status) {
        StatusText text = StatusText.of(status, ledger, List.of());
        List<UnseenWrite> unseen =
                store.intents().unseenSince(ledger.loop().id(), ReadLag.horizon(clock.instant(), limits));
        if (ReadLag.statusCommentHas(text.digest(), snapshot, unseen)) {
            return;
        }
        try {
            publish(snapshot, ledger.loop(), text, posted -> {});
        } catch (GitHubException e) {
            // A locked conversation, say, must not keep the loop from ending.
            if (!e.isRefusal()) {
                throw e;
            }
            log.warn(
                    "{}: the status comment cannot be written. {}",
                    ledger.loop().ref(),
                    e.getMessage());
        }
    }

    /** After a failure, which may well be GitHub's. If a limit on writes stood in the way, gives the time at which that lifts. */
    Optional<Instant> tryToUpdate(Ledger ledger, Step.Rest step) {
        try {
            update(githubs.of(ledger.loop().ref()).snapshot(ledger.loop().nodeId()), ledger, step);
            return Optional.empty();
        } catch (Store.Superseded e) {
            throw e;
        } catch (RuntimeException e) {
            log.warn(
                    "{}: the status comment does not show the hand-off. {}",
                    ledger.loop().ref(),
                    e.getMessage());
            return e instanceof GitHubException api ? api.until() : Optional.empty();
        }
    }

    private void publish(Snapshot snapshot, Loop loop, StatusText text, Consumer<Mutations.Posted> outcome) {
        Consumer<Mutations.Posted> record =
                outcome.andThen(posted -> store.loops().setStatusCommentId(loop.id(), posted.id()));
        // The ledger's id covers the moments in which GitHub does not list a new comment yet.
        Set<NodeId> ids = new LinkedHashSet<>();
        Optional.ofNullable(snapshot.statusComment()).ifPresent(listed -> ids.add(listed.id()));
        Optional.ofNullable(loop.statusCommentId()).ifPresent(ids::add);
        for (NodeId id : ids) {
            try {
                writes.mutate(
                        loop,
                        Intent.Kind.STATUS,
                        text.digest(),
                        mutations -> mutations.editComment(id, text.body()),
                        record);
                return;
            } catch (GitHubException e) {
                if (e.kind() != GitHubException.Kind.NOT_FOUND) {
                    throw e;
                }
                log.info("{}: a status comment is deleted, or is an earlier credential's", loop.ref());
            }
        }
        writes.mutate(
                loop,
                Intent.Kind.STATUS,
                text.digest(),
                mutations -> mutations.addComment(loop.nodeId(), text.body()),
                record);
    }
}
