package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.precedent.PrecedentRecorder;
import io.reviewloop.loop.rules.FindingDiff;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileStat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Checks whether other people's pushes have reverted or dropped our fixes. */
@Component
record FixInspectionExecutor(OwnCommitReader ownCommits, PrecedentRecorder precedents, LoopDatabase database) {
    void inspect(StepContext context, CommitId since) {
        CommitId head = context.head();

        Map<UUID, CommitId> commits = commitsByChange(context, head);
        boolean comparable = context.branch().tryFetchCommit(since);
        Set<UUID> before = comparable ? commitsByChange(context, since).keySet() : Set.of();
        List<Change> fixes = context.stored().unrevertedFixes();
        Set<Long> vanished = fixes.stream()
                .filter(fix -> before.contains(fix.key()) && !commits.containsKey(fix.key()))
                .map(Change::id)
                .collect(Collectors.toSet());
        Set<String> paths = fixes.stream()
                .flatMap(fix -> fix.files().stream())
                .map(FileStat::path)
                .collect(Collectors.toSet());
        // If GitHub no longer has the old head, the only evidence is which of our commits remain.
        List<FindingDiff> history = ownCommits.findingDiffs(context.stored());
        var detector = new UndoneFixDetector(history);
        List<FindingDiff> lost = comparable
                ? detector.findLostFixes(context.mirror().log().changesTo(paths, since, head), vanished)
                : history.stream()
                        .filter(fix -> fix.isInPlace()
                                && !commits.containsKey(fix.change().key()))
                        .toList();
        if (comparable) {
            lost.forEach(fix -> RevertCommitFinder.find(context, since, fix, detector)
                    .ifPresent(commit ->
                            precedents.recordPushedRevert(context.loop(), context.snapshot(), fix.finding(), commit)));
        }
        List<LoopEvent> events = new ArrayList<>();
        for (Change fix : fixes) {
            Optional.ofNullable(commits.get(fix.key()))
                    .filter(commit -> !commit.equals(fix.commit()))
                    .ifPresent(commit -> events.add(new ChangeEvent.CommitChanged(fix.id(), commit)));
        }
        lost.forEach(fix -> events.add(undone(
                fix.finding(),
                requireNonNull(fix.change().commit()),
                commits.containsKey(fix.change().key()))));
        LostMarkerFixFinder.findLostFixes(context, commits.keySet())
                .forEach(fix -> events.add(undone(fix.finding(), fix.commit(), fix.commitOnBranch())));
        events.add(new RunEvent.HeadInspected(head));
        database.record(context.loop(), events);
    }

    private Map<UUID, CommitId> commitsByChange(StepContext context, CommitId tip) {
        Map<UUID, CommitId> commits = new HashMap<>();
        ownCommits
                .commitsOnBranch(context, tip)
                .forEach(entry -> CommitMessage.changesIn(entry.message())
                        .keySet()
                        .forEach(key -> commits.putIfAbsent(key, entry.oid())));
        return commits;
    }

    private static LoopEvent undone(Finding finding, CommitId oid, boolean commitOnBranch) {
        String sentence = "A fix for this was pushed in %s, and %s. It is not made again unasked.";
        String commit = oid.abbreviated();
        return new FindingEvent.FixUndone(
                finding.id(),
                commitOnBranch
                        ? BuiltInRule.FIX_REVERTED.escalate(sentence.formatted(commit, "a later push has reverted it"))
                        : BuiltInRule.FIX_DROPPED.escalate(sentence.formatted(commit, "a force-push has dropped it")));
    }
}
