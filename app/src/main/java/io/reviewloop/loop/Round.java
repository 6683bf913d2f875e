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

/** A review that is not a failure notice, and our answer. {@code lines} counts the lines that our commit changed. */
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

    static Round of(StoredReview review, StoredLoop stored) {
        int number = Objects.requireNonNull(review.round());
        List<Finding> raised = stored.findings(finding -> finding.remark().round() == number
                && !finding.isFailedCheck()
                && finding.remark().source() != Finding.Source.DOUBT);
        List<Change> pushes = stored.changes().stream()
                .filter(change -> change.isPushedFix() && change.round() == number)
                .toList();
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
