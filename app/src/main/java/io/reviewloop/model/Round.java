package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One real review and what came of it.
 *
 * @param commit what we pushed in answer, if anything
 * @param lines how many that added and removed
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

    static Round of(int number, SeenReview review, List<Finding> raised, List<Change> pushes) {
        List<FileStat> changed =
                pushes.stream().flatMap(push -> push.files().stream()).toList();
        return new Round(
                number,
                review.url(),
                review.commitOid(),
                review.submittedAt(),
                review.effort(),
                raised.size() + review.settledThreads(),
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

    /** Of a round that we answered before this database, only the replies tell. */
    private static Optional<CommitId> adoptedCommit(List<Finding> raised) {
        return raised.stream()
                .filter(finding -> finding.answer() != null && finding.answer().adopted())
                .map(Finding::commit)
                .filter(Objects::nonNull)
                .findFirst();
    }
}
