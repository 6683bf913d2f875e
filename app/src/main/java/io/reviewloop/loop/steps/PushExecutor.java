package io.reviewloop.loop.steps;

import io.reviewloop.github.Checks;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.git.GitRemote.PushResult;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Pushes a prepared change to the head branch exactly once. */
@Component
record PushExecutor(
        CommitFactory commits,
        GitHubWriter writes,
        ChangeVerifierFactory verifiers,
        WorkSlotLimiter slots,
        LoopDatabase database) {
    /** A sign-off is only a line in the message, so it must not match as a signature. */
    private static final Pattern NEEDS_SIGNATURE =
            Pattern.compile("(?i)(?:verified|valid) signature|must be signed(?![ -]off)|(?:un)?signed commit");

    Optional<Step.Wait> push(StepContext context, Change change, Checks.Baseline baseline) {
        return onLatestTip(context, change, () -> {
            // The baseline is stored before the push, because the push's response may be lost.
            database.record(context.loop(), new ChangeEvent.BaselineChanged(change.id(), baseline));
            commitAndPush(context, change);
        });
    }

    Optional<Step.Wait> reapply(StepContext context, Change change) {
        // If the branch has just moved back to the change's base, the next step finds that out.
        return onLatestTip(context, change, () -> {});
    }

    /** Runs {@code ifUnmoved} if the branch is still at the change's base, or else moves the change to its tip. */
    private Optional<Step.Wait> onLatestTip(StepContext context, Change change, Runnable ifUnmoved) {
        CommitId tip = context.branch().fetch();
        if (markPushedIfOnBranch(context, change, tip) || discardIfReplaced(context, change)) {
            return Optional.empty();
        }
        if (!tip.equals(change.baseOid())) {
            return slots.run(context.loop(), () -> verifyAgain(context, change, tip));
        }
        ifUnmoved.run();
        return Optional.empty();
    }

    void withdraw(StepContext context, Change change) {
        if (!markPushedIfOnBranch(context, change, context.branch().fetch())) {
            database.record(context.loop(), new ChangeEvent.Discarded(change.id()));
        }
    }

    /** An earlier pass may have pushed the change without receiving a response. */
    private boolean markPushedIfOnBranch(StepContext context, Change change, CommitId tip) {
        // A change's commit is a child of its base, so a branch that ends at the base does not have it.
        Optional<CommitId> commit = tip.equals(change.baseOid())
                ? Optional.empty()
                : context.mirror().findCommit(context.base().commit(), tip, CommitMessage.trailer(change.key()));
        database.runFenced(context.loop(), () -> {
            commit.ifPresent(found -> database.record(context.loop(), new ChangeEvent.Pushed(change.id(), found)));
            database.intents().settlePushes(context.loop().id());
        });
        return commit.isPresent();
    }

    /** Discards a change restored from a backup if a reply already cites another commit for its findings. */
    private boolean discardIfReplaced(StepContext context, Change change) {
        boolean replaced = !context.stored()
                .findings(finding -> change.includes(finding) && finding.answer() != null && finding.commit() != null)
                .isEmpty();
        if (replaced) {
            database.record(context.loop(), new ChangeEvent.Discarded(change.id()));
        }
        return replaced;
    }

    private void commitAndPush(StepContext context, Change change) {
        Loop loop = context.loop();

        String branch = context.pullRequest().headBranch();
        CommitFactory.Created created = commits.createCommit(
                context, change.baseOid(), database.changes().getPatch(change), change.message());
        CommitId commit = created.id();
        database.runFenced(loop, () -> database.changes().setCommitMessage(change, created.message()));
        // If somebody else pushes first, the next step finds the new tip.
        writes.perform(
                loop,
                WriteIntent.Kind.PUSH,
                commit.value(),
                null,
                () -> context.branch().push(commit, change.baseOid()),
                outcome -> {
                    if (outcome instanceof PushResult.Rejected rejected) {
                        return List.of(new RunEvent.PushBlocked(new Cause.PushRejected(
                                branch, TextFormat.asSentence(rejected.why()), needsSignature(rejected))));
                    }
                    return outcome instanceof PushResult.Accepted
                            ? List.of(new ChangeEvent.Pushed(change.id(), commit))
                            : List.of();
                });
    }

    static boolean needsSignature(PushResult.Rejected rejected) {
        return NEEDS_SIGNATURE.matcher(rejected.why()).find();
    }

    /** A patch that no longer applies or passes is discarded, and its fixes are made again on the new head. */
    private void verifyAgain(StepContext context, Change change, CommitId tip) {
        Optional<Change.Draft> draft = context.mirror()
                .apply(tip, database.changes().getPatch(change))
                .map(tree -> verifiers.forChangesTo(tip, context).verify(tree)
                                instanceof ChangeVerifier.Outcome.Acceptable passed
                        ? context.draft(tip, passed)
                        : null)
                .filter(moved -> touchesSameFiles(moved, change));
        database.record(
                context.loop(),
                draft.isPresent()
                        ? new ChangeEvent.Reapplied(change.id(), draft.get())
                        : new ChangeEvent.Discarded(change.id()));
    }

    /** If the files differ, the author has made one of the fixes meanwhile, and our reply would take credit for it. */
    private static boolean touchesSameFiles(Change.Draft moved, Change change) {
        return moved.files().stream()
                .map(FileStat::path)
                .toList()
                .equals(change.files().stream().map(FileStat::path).toList());
    }
}
