package io.reviewloop.loop.service;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.messages.VerificationText;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import io.reviewloop.workspace.build.BuildLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Puts a loop's findings, commits and builds into the rounds in which they happened. {@code builds} is oldest first. */
record RoundHistoryBuilder(
        StoredLoop stored, List<Round> rounds, List<BuildLog> builds, Function<Change, Change.Details> detailsOf) {
    LoopHistory.Entry entry(int number) {
        List<BuildLog> remaining =
                builds.stream().filter(build -> build.round() == number).toList();
        List<LoopHistory.Commit> commits = new ArrayList<>();
        for (Change change : stored.changes()) {
            if (change.round() == number && change.state() != Change.State.DISCARDED) {
                Change.Details details = detailsOf.apply(change);
                List<BuildLog> before = remaining.stream()
                        .takeWhile(build -> build.id() <= details.lastBuildId())
                        .toList();
                remaining = remaining.subList(before.size(), remaining.size());
                commits.add(commit(change, details, before));
            }
        }
        return new LoopHistory.Entry(
                number,
                rounds.stream()
                        .filter(round -> round.round() == number)
                        .findFirst()
                        .orElse(null),
                stored.findings(finding -> finding.remark().round() == number).stream()
                        .map(FindingView::of)
                        .toList(),
                commits,
                remaining);
    }

    private LoopHistory.Commit commit(Change change, Change.Details details, List<BuildLog> before) {
        return new LoopHistory.Commit(
                change,
                details.commitMessage(),
                details.patch().text(),
                VerificationText.of(change),
                details.verifyLog(),
                before,
                stored.findings().stream()
                        .flatMap(finding -> fix(change, details, finding).stream())
                        .toList(),
                stored.changes().stream()
                        .filter(other -> change.reverts().contains(other.id()))
                        .toList(),
                stored.changes(Change.State.PUSHED).stream()
                        .filter(other -> other.reverts().contains(change.id()))
                        .findFirst()
                        .orElse(null));
    }

    /** A finding that still has this fix knows it best, because a fix can turn out to be partial after its push. */
    private static Optional<LoopHistory.Fix> fix(Change change, Change.Details details, Finding finding) {
        boolean undone = Objects.equals(finding.priorState().undoneChange(), change.id());
        Optional<Change.Fix> known = change.includes(finding)
                ? Optional.of(Change.Fix.of(finding))
                : details.fixes().stream()
                        .filter(fix -> fix.findingId() == finding.id())
                        .findFirst();
        if (known.isEmpty() && !undone) {
            return Optional.empty();
        }
        return Optional.of(new LoopHistory.Fix(
                FindingView.of(finding),
                known.filter(fix -> !fix.complete()).isPresent(),
                known.map(Change.Fix::summary).orElse(null),
                undone));
    }
}
