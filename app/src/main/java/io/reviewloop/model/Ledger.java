package io.reviewloop.model;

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
        @Nullable Intent openIntent) {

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

    public List<Change> changes(Change.State state) {
        return changes.stream().filter(change -> change.state() == state).toList();
    }

    public List<Round> rounds() {
        Map<Integer, List<Finding>> findingsByRound = findings.stream()
                .collect(Collectors.groupingBy(finding -> finding.remark().round()));
        Map<Integer, List<Change>> pushesByRound =
                changes(Change.State.PUSHED).stream().collect(Collectors.groupingBy(Change::round));
        List<Round> rounds = new ArrayList<>();
        for (SeenReview review : reviews) {
            Integer number = review.round();
            if (number != null) {
                rounds.add(round(
                        number,
                        review,
                        findingsByRound.getOrDefault(number, List.of()),
                        pushesByRound.getOrDefault(number, List.of())));
            }
        }
        return rounds;
    }

    private static Round round(int number, SeenReview review, List<Finding> raised, List<Change> pushes) {
        return new Round(
                number,
                review.url(),
                review.commitOid(),
                review.submittedAt(),
                review.effort(),
                raised.size(),
                (int) raised.stream()
                        .filter(finding -> finding.commit() != null)
                        .count(),
                (int) raised.stream()
                        .filter(finding -> finding.is(Action.DECLINE))
                        .count(),
                (int) raised.stream()
                        .filter(finding -> finding.is(Action.ESCALATE))
                        .count(),
                pushes.isEmpty() ? null : pushes.get(pushes.size() - 1).commit(),
                pushes.stream()
                        .flatMap(push -> push.files().stream())
                        .map(FileStat::path)
                        .distinct()
                        .toList(),
                pushes.stream()
                        .flatMap(push -> push.files().stream())
                        .mapToInt(FileStat::lines)
                        .sum());
    }
}
