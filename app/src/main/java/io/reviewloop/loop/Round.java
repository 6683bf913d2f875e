package io.reviewloop.loop;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileStat;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One review that is not a failure notice, and the work that answered it.
 *
 * @param commit the commit that we pushed in answer, if any
 * @param lines how many lines that commit added and removed
 */
public record Round(
        int round,
        String reviewUrl,
        @Nullable CommitId reviewCommitOid,
        Instant submittedAt,
        @Nullable String effort,
        int findings,
        int fixed,
        int declined,
        int escalated,
        @Nullable CommitId commit,
        List<String> files,
        int lines) {

    static Round of(int number, StoredReview review, List<Finding> raised, List<Change> pushes) {
        List<FileStat> changed =
                pushes.stream().flatMap(push -> push.files().stream()).toList();
        return new Round(
                number,
                review.url(),
                review.commitOid(),
                review.submittedAt(),
                review.effort(),
                raised.size() + review.alreadyResolvedThreads(),
                count(raised, Finding::isFixed),
                count(raised, finding -> finding.is(Action.DECLINE)),
                count(raised, finding -> finding.is(Action.ESCALATE)),
                Lists.last(pushes)
                        .map(Change::commit)
                        .or(() -> adoptedCommit(raised))
                        .orElse(null),
                changed.stream().map(FileStat::path).distinct().toList(),
                changed.stream().mapToInt(FileStat::lines).sum());
    }

    private static int count(List<Finding> findings, Predicate<Finding> test) {
        return (int) findings.stream().filter(test).count();
    }

    /** For a round that was answered before this database existed, only the replies name the commit. */
    private static Optional<CommitId> adoptedCommit(List<Finding> raised) {
        return raised.stream()
                .filter(finding -> finding.answer() != null && finding.answer().adopted())
                .map(Finding::commit)
                .filter(Objects::nonNull)
                .findFirst();
    }
}
