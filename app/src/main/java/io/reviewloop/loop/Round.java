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

/** One of Copilot's reviews, or all reviews of one head if there are other reviewers, and our answer. {@code lines} counts the lines that our commit changed. */
public record Round(
        int round,
        String reviewUrl,
        @Nullable CommitId reviewCommitOid,
        Instant submittedAt,
        List<String> reviewers,
        @Nullable String effort,
        int findings,
        int fixed,
        int declined,
        int escalated,
        @Nullable CommitId commit,
        List<String> files,
        int lines) {

    /** The first of the reviews stands for the round. */
    static Round of(List<StoredReview> reviews, StoredLoop stored) {
        StoredReview first = reviews.get(0);
        return of(
                Objects.requireNonNull(first.round()),
                first.url(),
                first.commitOid(),
                first.submittedAt(),
                reviews,
                stored);
    }

    /** A head that we pushed and that nobody has reviewed. Its link leads to the commit. */
    static Round ofOwnPush(int number, StoredLoop stored) {
        var head = new CommitId(stored.countedHeads().orElseThrow().heads().get(number - 1));
        Instant pushedAt = Lists.last(stored.changes(Change.State.PUSHED).stream()
                        .filter(push -> push.round() < number)
                        .toList())
                .map(Change::pushedAt)
                .orElse(stored.loop().createdAt());
        return of(number, stored.loop().url() + "/commits/" + head, head, pushedAt, List.of(), stored);
    }

    private static Round of(
            int number,
            String url,
            @Nullable CommitId head,
            Instant at,
            List<StoredReview> reviews,
            StoredLoop stored) {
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
                url,
                head,
                at,
                reviews.stream().map(StoredReview::reviewer).distinct().toList(),
                reviews.stream()
                        .map(StoredReview::effort)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                raised.size()
                        + reviews.stream()
                                .mapToInt(StoredReview::alreadyResolvedThreads)
                                .sum(),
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
