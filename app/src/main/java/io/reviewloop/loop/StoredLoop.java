package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FixDetails;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.build.BuildLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the database holds about a loop. Lists are ordered oldest first. {@code openIntent} is the last write, if we
 * never learnt whether it took effect.
 */
public record StoredLoop(
        Loop loop,
        List<StoredReview> reviews,
        List<ReviewRequest> requests,
        List<Finding> findings,
        List<Change> changes,
        List<Recap> recaps,
        List<Proposal> approved,
        @Nullable WriteIntent openIntent,
        List<SlashCommand.Receipt> receipts,
        EstimatedSpend spent) {
    /**
     * What has been spent.
     *
     * @param today by all loops since midnight UTC
     * @param modelTotal by this loop, in all of its runs
     */
    public record EstimatedSpend(Dollars inRun, Dollars today, long unpricedTokensInRun, ModelUsage modelTotal) {
        public static final EstimatedSpend NONE =
                new EstimatedSpend(new Dollars(0, 0), new Dollars(0, 0), 0, ModelUsage.NONE);
    }

    public record Dollars(double reviews, double model) {
        public double total() {
            return reviews + model;
        }
    }

    /** Returns a loop that holds nothing but these findings. */
    public static StoredLoop of(Loop loop, List<Finding> findings) {
        return new StoredLoop(
                loop,
                List.of(),
                List.of(),
                findings,
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of(),
                EstimatedSpend.NONE);
    }

    public Optional<StoredReview> seen(Review review) {
        return reviews.stream().filter(seen -> seen.id().equals(review.id())).findFirst();
    }

    public Set<NodeId> handledCommands() {
        return receipts.stream().map(SlashCommand.Receipt::id).collect(Collectors.toSet());
    }

    /** The round number as of the last snapshot. */
    public int round() {
        return countedHeads().map(CountedHeads::count).orElseGet(this::lastReviewedRound);
    }

    /** The round number, once this snapshot has been observed. */
    public int roundAt(Snapshot snapshot) {
        return countedHeads().map(CountedHeads::count).orElseGet(snapshot::copilotRounds);
    }

    /** Lower than the round number while nobody has reviewed a head that we pushed. */
    public int lastReviewedRound() {
        // A slow bot can review an earlier head late.
        return reviews.stream()
                .map(StoredReview::round)
                .filter(Objects::nonNull)
                .reduce(0, countedHeads().isPresent() ? Math::max : (earlier, later) -> later);
    }

    /** Empty while Copilot has been the only reviewer. */
    public Optional<CountedHeads> countedHeads() {
        return Optional.ofNullable(loop.tracking()).map(PullRequestTracking::rounds);
    }

    /** Whether a reviewer raised the finding, and not a person, a check or ReviewLoop. */
    public boolean isFromReviewer(Finding finding) {
        Finding.Remark remark = finding.remark();
        // A thread that was stored before its bot was listed has the bot's login as its author, and not its name.
        return reviews.stream()
                .anyMatch(review -> review.reviewer().equals(remark.author())
                        || (remark.hasThread() && review.id().equals(remark.reviewId())));
    }

    public List<Finding> findings(Predicate<Finding> test) {
        return findings.stream().filter(test).toList();
    }

    public Finding finding(long id) {
        return findings.stream()
                .filter(finding -> finding.id() == id)
                .findFirst()
                .orElseThrow();
    }

    /** The finding for a thread, a review or a check, by its remark's key. */
    public Optional<Finding> findingFor(String key) {
        return findings.stream()
                .filter(finding -> finding.remark().key().equals(key))
                .findFirst();
    }

    public Optional<Recap> lastRecap() {
        return Lists.last(recaps);
    }

    /** The last round that a recap has covered; 0 before the first recap. */
    public int recappedRound() {
        return lastRecap().map(Recap::round).orElse(0);
    }

    public Optional<Change> lastPush() {
        return Lists.last(changes(Change.State.PUSHED));
    }

    public List<Change> changes(Change.State state) {
        return changes.stream().filter(change -> change.state() == state).toList();
    }

    /** Whether the response to a push was lost or is still to come, in which case the head may be our own commit. */
    public boolean isPushUnconfirmed() {
        return openIntent != null
                && openIntent.pushUnsettled()
                && !changes(Change.State.PREPARED).isEmpty();
    }

    public List<Change> unrevertedFixes() {
        return changes.stream().filter(Change::isUnrevertedFix).toList();
    }

    /** The findings whose markers cite a commit for which no change is stored. */
    public List<Finding> fixedByUnknownCommits() {
        return findings(
                finding -> finding.fix() != null && finding.fix().changeId() == null && finding.commit() != null);
    }

    /** Our commits that are still on the branch, and that neither a command nor a check has verified. */
    public List<CommitId> unverifiedCommits() {
        return unrevertedFixes().stream()
                .filter(change -> switch (change.verification().result()) {
                    case VERIFIED, NO_CODE -> false;
                    case INCOMPLETE -> !change.isVerifiedByChecks();
                    case INCONCLUSIVE, NO_COMMANDS -> true;
                })
                .map(change -> requireNonNull(change.commit()))
                .toList();
    }

    /** The fixes that are still on the branch, and whose test failed without them and passed with them. */
    public List<Proof.ReproducedDefect> reproducedDefects() {
        List<Proof.ReproducedDefect> defects = new ArrayList<>();
        for (Finding finding : findings) {
            FixDetails.Reproduction reproduction = finding.fixDetails().reproduction();
            CommitId commit = finding.commit();
            if (commit != null
                    && unrevertedFixes().stream().anyMatch(change -> change.includes(finding))
                    && reproduction != null
                    && reproduction.outcome() == FixDetails.Reproduction.Outcome.REPRODUCED) {
                defects.add(new Proof.ReproducedDefect(finding.id(), reproduction.test(), commit));
            }
        }
        return defects;
    }

    /** The logs that explain why the loop has this status. */
    public List<BuildLog.Excerpt> logsExplaining(LoopStatus status) {
        String log = status.cause().log();
        if (log != null) {
            return List.of(new BuildLog.Excerpt("Build log", log));
        }
        return changes(Change.State.PREPARED).stream()
                .filter(change -> status.state() == LoopState.AWAITING_APPROVAL)
                .flatMap(change -> change.verification().logs().stream())
                .toList();
    }

    /** Whether the change was the single attempt to repair a check that our push broke. */
    public boolean repairsFailedCheck(Change change) {
        return findings.stream()
                .anyMatch(finding -> finding.isFailedCheck() && !finding.isAuthorsCheck() && change.includes(finding));
    }

    /** Returns our latest fix, and also the one before if the latest only tried to repair that one's checks. */
    public List<Change> latestFixes() {
        List<Change> unreverted = unrevertedFixes();
        int count = unreverted.size() > 1 && repairsFailedCheck(unreverted.get(unreverted.size() - 1)) ? 2 : 1;
        return unreverted.subList(Math.max(0, unreverted.size() - count), unreverted.size());
    }

    public List<Round> rounds() {
        List<StoredReview> real =
                reviews.stream().filter(review -> review.round() != null).toList();
        if (countedHeads().isEmpty()) {
            return real.stream().map(review -> Round.of(List.of(review), this)).toList();
        }
        Map<Integer, List<StoredReview>> byRound = real.stream().collect(Collectors.groupingBy(StoredReview::round));
        return IntStream.rangeClosed(1, round())
                .mapToObj(number -> byRound.containsKey(number)
                        ? Round.of(byRound.get(number), this)
                        : Round.ofOwnPush(number, this))
                .toList();
    }
}
