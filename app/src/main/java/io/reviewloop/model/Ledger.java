package io.reviewloop.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What GitHub cannot tell us about a loop. Lists are oldest first.
 *
 * @param openIntent the last write, if we never learnt whether it took effect
 */
public record Ledger(
        Loop loop,
        List<SeenReview> reviews,
        List<ReviewRequest> requests,
        List<Finding> findings,
        List<Change> changes,
        List<Recap> recaps,
        List<Proposal> approved,
        @Nullable Intent openIntent,
        List<Command.Receipt> receipts,
        Spent spent) {
    /** Estimated review spend in US dollars: of this loop's run, and of all loops since midnight UTC. */
    public record Spent(double inRun, double today) {}

    public Optional<SeenReview> seen(Review review) {
        return reviews.stream().filter(seen -> seen.id().equals(review.id())).findFirst();
    }

    /** As of the last snapshot. */
    public int round() {
        return reviews.stream().map(SeenReview::round).filter(Objects::nonNull).reduce(0, (earlier, later) -> later);
    }

    /** The requests since the last review came. */
    public List<ReviewRequest> unansweredRequests() {
        return requests.stream()
                .filter(request -> request.knownReviews() == reviews.size())
                .toList();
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

    /** The round up to which recaps have weighed the loop; 0 before the first. */
    public int recappedRound() {
        return lastRecap().map(Recap::round).orElse(0);
    }

    public Optional<Change> lastPush() {
        return Lists.last(changes(Change.State.PUSHED));
    }

    public List<Change> changes(Change.State state) {
        return changes.stream().filter(change -> change.state() == state).toList();
    }

    /** The head may be our own commit, with the answer to its push lost or still to come. */
    public boolean isPushUnconfirmed() {
        return openIntent != null
                && openIntent.pushUnsettled()
                && !changes(Change.State.PREPARED).isEmpty();
    }

    public List<Change> standingFixes() {
        return changes.stream().filter(Change::stands).toList();
    }

    /** The findings whose markers cite a commit for which there is no change here. */
    public List<Finding> fixedByUnknownCommits() {
        return findings(
                finding -> finding.fix() != null && finding.fix().changeId() == null && finding.commit() != null);
    }

    /** Our commits that are still on the branch, and that neither a command nor a check has verified. */
    public List<CommitId> unverifiedCommits() {
        return standingFixes().stream()
                .filter(change -> switch (change.verification().result()) {
                    case VERIFIED, NO_CODE -> false;
                    case INCOMPLETE -> !change.leftToChecks();
                    case INCONCLUSIVE, NO_COMMANDS -> true;
                })
                .map(change -> requireNonNull(change.commit()))
                .toList();
    }

    /** The logs that explain why the loop has this status. */
    public List<BuildLog.Excerpt> logsBehind(Status status) {
        if (status.state() == LoopState.HANDED_OFF
                && loop.obstacleLog() != null
                && status.reason().equals(loop.obstacle())) {
            return List.of(new BuildLog.Excerpt("Build log", loop.obstacleLog()));
        }
        return changes(Change.State.PREPARED).stream()
                .filter(change -> status.state() == LoopState.AWAITING_APPROVAL)
                .flatMap(change -> change.verification().logs().stream())
                .toList();
    }

    /** Whether the change was the one try at mending a check. */
    public boolean mends(Change change) {
        return findings.stream()
                .anyMatch(finding -> finding.remark().source() == Finding.Source.CHECK && finding.isIn(change));
    }

    /** Our latest commit, with the one before if it only tried to mend that. Empty if there is nothing to revert. */
    public List<Change> latestFixes() {
        List<Change> standing = standingFixes();
        int count = standing.size() > 1 && mends(standing.get(standing.size() - 1)) ? 2 : 1;
        return standing.subList(Math.max(0, standing.size() - count), standing.size());
    }

    public List<Round> rounds() {
        Map<Integer, List<Finding>> findingsByRound = findings.stream()
                .filter(finding -> finding.remark().source() != Finding.Source.CHECK
                        && finding.remark().source() != Finding.Source.DOUBT)
                .collect(Collectors.groupingBy(finding -> finding.remark().round()));
        Map<Integer, List<Change>> pushesByRound =
                changes.stream().filter(Change::isPushedFix).collect(Collectors.groupingBy(Change::round));
        List<Round> rounds = new ArrayList<>();
        for (SeenReview review : reviews) {
            Integer number = review.round();
            if (number != null) {
                rounds.add(Round.of(
                        number,
                        review,
                        findingsByRound.getOrDefault(number, List.of()),
                        pushesByRound.getOrDefault(number, List.of())));
            }
        }
        return rounds;
    }
}
