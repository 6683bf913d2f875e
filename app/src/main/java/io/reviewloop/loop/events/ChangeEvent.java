package io.reviewloop.loop.events;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.FindingFixResult;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event in the life of a change, from its verification to its revert. It also updates the change's findings. */
public sealed interface ChangeEvent extends LoopEvent {

    /** A round's fixes, or a revert, have been verified. {@code fixes} is keyed by finding id. */
    record Prepared(
            UUID key,
            int round,
            String message,
            Change.Draft draft,
            List<Long> reverts,
            Change.ScopeExcess reach,
            boolean full,
            Map<Long, FindingFixResult> fixes)
            implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            long id = prepare(update);
            fixes.forEach((findingId, fix) -> new FindingEvent.Fixed(findingId, id, fix).applyTo(update));
        }

        private long prepare(LoopUpdate update) {
            long id = update.nextId(LoopUpdate.Table.CHANGE);
            update.drafts.put(id, draft);
            update.put(new Change(
                    id,
                    key,
                    update.run,
                    round,
                    Change.State.PREPARED,
                    draft.baseOid(),
                    message,
                    draft.files(),
                    draft.verification(),
                    null,
                    null,
                    reverts,
                    Change.RevertState.STANDING,
                    reach,
                    full,
                    null,
                    false));
            return id;
        }
    }

    /** A prepared change is replaced with one that applies the same fixes to another head. */
    record Reapplied(long changeId, Change.Draft draft) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            Change old = update.change(changeId);
            update.put(old.withState(Change.State.DISCARDED, null));
            long id = new Prepared(
                            old.key(),
                            old.round(),
                            old.message(),
                            draft,
                            old.reverts(),
                            old.reach(),
                            old.full(),
                            Map.of())
                    .prepare(update);
            update.replaceFindings(old::includes, finding -> finding.withFixIn(id, finding.commit()));
        }
    }

    /** A prepared change will not be pushed, so its findings are no longer fixed. */
    record Discarded(long changeId) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            Change change = update.change(changeId);
            update.put(change.withState(Change.State.DISCARDED, change.pushedAt()));
            update.replaceFindings(change::includes, finding -> finding.withFix(null));
        }
    }

    /** We may not push the change, so the replies show it instead. {@code offers} is keyed by finding id. */
    record Offered(long changeId, Map<Long, Decision> offers) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.put(update.change(changeId).withState(Change.State.OFFERED, null));
            offers.forEach((id, offer) -> new FindingEvent.Decided(id, offer).applyTo(update));
        }
    }

    /** The change is on the branch. If it is a revert, the findings that it takes the fixes from are escalated. */
    record Pushed(long changeId, CommitId commit) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            Change change = update.change(changeId);
            StoredLoop before = update.stored();
            boolean firstFix = before.unrevertedFixes().isEmpty()
                    && before.fixedByUnknownCommits().isEmpty();
            if (firstFix || change.baseOid().equals(update.inspectedHead)) {
                update.inspectedHead = commit;
            }
            update.put(change.withState(Change.State.PUSHED, update.now));
            new CommitChanged(changeId, commit).applyTo(update);
            Decision why = BuiltInRule.FIX_REVERTED.escalate(
                    "ReviewLoop has reverted its fix for this in %s, because a recap or a person asked for that. It makes the fix again only if a person asks."
                            .formatted(commit));
            for (long id : change.reverts()) {
                Change reverted = update.change(id);
                update.put(reverted.withRevertState(Change.RevertState.REVERTED));
                update.replaceFindings(
                        reverted::includes,
                        finding -> new FindingEvent.FixUndone(finding.id(), why).applyTo(finding, update));
            }
        }
    }

    /** A rebase has given the change's commit a new id. */
    record CommitChanged(long changeId, CommitId commit) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            Change change = update.change(changeId);
            update.put(change.withCommit(commit));
            update.replaceFindings(change::includes, finding -> finding.withFixIn(changeId, commit));
        }
    }

    record RevertStateChanged(long changeId, Change.RevertState revertState) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.put(update.change(changeId).withRevertState(revertState));
        }
    }

    /** A null {@code baseline} means that the loop no longer waits for the change's checks. */
    record BaselineChanged(long changeId, Checks.@Nullable Baseline baseline) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            Change change = update.change(changeId);
            update.put(change.withChecks(baseline, change.checksReported()));
        }
    }

    /** A person was told that the checks of our pushes failed or are stuck, or the checks have passed after all. */
    record ChecksReported(boolean reported) implements ChangeEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.stored()
                    .changes(Change.State.PUSHED)
                    .forEach(change -> update.put(change.withChecks(change.baseline(), reported)));
        }
    }
}
