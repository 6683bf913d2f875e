package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Counts the threads of earlier reviews that were open when a review began. It reads the threads once, because a first
 * snapshot can bring thousands of reviews.
 */
final class EarlierOpenThreadCounter {

    /** {@code position} is that of the thread's review among the snapshot's reviews. */
    private record Resolve(int position, Instant at) {}

    /** {@code openBefore} counts the earlier threads that were open whenever the review began. */
    private record Place(int position, int openBefore) {}

    private final Map<NodeId, Place> places = new HashMap<>();
    private final List<Resolve> resolves = new ArrayList<>();

    EarlierOpenThreadCounter(RuleInput input, Map<NodeId, List<ReviewThread>> threadsByReview) {
        Set<NodeId> known = input.storedReviewIds();
        Map<String, Finding> findings = new HashMap<>();
        input.stored()
                .findings()
                .forEach(finding -> findings.put(finding.remark().key(), finding));
        int open = 0;
        for (Review review : input.snapshot().reviews()) {
            int position = places.size();
            places.putIfAbsent(review.id(), new Place(position, open));
            for (ReviewThread thread : threadsByReview.getOrDefault(review.id(), List.of())) {
                Finding finding = findings.get(thread.id().value());
                if (!thread.resolved() || !known.contains(review.id()) || (finding != null && finding.isOpen())) {
                    open++;
                } else {
                    Optional.ofNullable(finding)
                            .map(Finding::answer)
                            .map(Finding.Answer::resolvedAt)
                            .ifPresent(at -> resolves.add(new Resolve(position, at)));
                }
            }
        }
    }

    /** GitHub gives no time for a resolve, so a thread counts unless we saw it resolved before the review began. */
    int count(Review review, Instant began) {
        Place place = requireNonNull(places.get(review.id()));
        return place.openBefore()
                + (int) resolves.stream()
                        .filter(resolve -> resolve.position() < place.position()
                                && resolve.at().isAfter(began))
                        .count();
    }
}
