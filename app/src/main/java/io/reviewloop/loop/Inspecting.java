package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Rail;
import io.reviewloop.rules.Footprint;
import io.reviewloop.rules.Undoing;
import io.reviewloop.text.CommitMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Looks at what other people's pushes have done to our fixes. */
@Component
record Inspecting(OwnWork ownWork, Store store) {
    void inspect(Context context, CommitId since) {
        CommitId head = context.snapshot().head();
        context.branch().confirmAt(head);
        Map<UUID, CommitId> commits = commitsByChange(context, head);
        boolean comparable = context.branch().retrieve(since);
        Set<UUID> before = comparable ? commitsByChange(context, since).keySet() : Set.of();
        List<Change> fixes = context.ledger().standingFixes();
        Set<Long> vanished = fixes.stream()
                .filter(fix -> before.contains(fix.key()) && !commits.containsKey(fix.key()))
                .map(Change::id)
                .collect(Collectors.toSet());
        Set<String> paths = fixes.stream()
                .flatMap(fix -> fix.files().stream())
                .map(FileStat::path)
                .collect(Collectors.toSet());
        // Where GitHub has let go of the old head, all there is to go by is which commits are left.
        List<Footprint> history = ownWork.footprints(context.ledger());
        List<Footprint> lost = comparable
                ? new Undoing(history).lost(context.base().mirror().log().changesTo(paths, since, head), vanished)
                : history.stream()
                        .filter(fix -> fix.stands()
                                && !commits.containsKey(fix.change().key()))
                        .toList();
        List<CitedCommits.LostFix> lostEarlier = CitedCommits.lostFixes(context, commits.keySet());
        store.fenced(context.loop(), () -> {
            for (Change fix : fixes) {
                Optional.ofNullable(commits.get(fix.key()))
                        .filter(commit -> !commit.equals(fix.commit()))
                        .ifPresent(commit -> store.changes().setCommit(context.loop(), fix, commit));
            }
            lost.forEach(fix -> store.findings()
                    .markUndone(
                            fix.finding(),
                            why(
                                    requireNonNull(fix.change().commit()),
                                    commits.containsKey(fix.change().key()))));
            lostEarlier.forEach(
                    fix -> store.findings().markUndone(fix.finding(), why(fix.commit(), fix.commitIsThere())));
            store.loops().setInspectedHead(context.loop().id(), head);
        });
    }

    private Map<UUID, CommitId> commitsByChange(Context context, CommitId tip) {
        Map<UUID, CommitId> commits = new HashMap<>();
        ownWork.onBranch(context, tip)
                .forEach(entry -> CommitMessage.changesIn(entry.message())
                        .keySet()
                        .forEach(key -> commits.putIfAbsent(key, entry.oid())));
        return commits;
    }

    private static Decision why(CommitId oid, boolean commitIsThere) {
        String sentence = "A fix for this was pushed in %s, and %s. It is not made again unasked.";
        String commit = oid.abbreviated();
        return commitIsThere
                ? Rail.FIX_REVERTED.escalate(sentence.formatted(commit, "a later push has reverted it"))
                : Rail.FIX_DROPPED.escalate(sentence.formatted(commit, "a force-push has dropped it"));
    }
}
