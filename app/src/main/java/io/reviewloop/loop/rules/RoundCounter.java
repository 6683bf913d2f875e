package io.reviewloop.loop.rules;

import io.reviewloop.github.ListedReviewers;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Review;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers the rounds while {@link SnapshotObserver} reads one snapshot, if they are {@link CountedHeads counted by head}. */
final class RoundCounter {
    private final RuleInput input;
    private final List<String> heads;
    private final Map<NodeId, Integer> roundOfReview = new HashMap<>();
    private int beforeRun;

    /** A loop that has counted heads keeps doing so, because its round number must never fall. */
    static Optional<RoundCounter> of(RuleInput input) {
        return input.stored().countedHeads().isPresent() || !input.roles().isCopilotAlone()
                ? Optional.of(new RoundCounter(input))
                : Optional.empty();
    }

    private RoundCounter(RuleInput input) {
        this.input = input;
        CountedHeads known = input.stored().countedHeads().orElseGet(() -> fromStoredReviews(input));
        heads = new ArrayList<>(known.heads());
        PullRequestTracking before = input.loop().tracking();
        beforeRun = before != null && before.run() == input.run() ? known.beforeRun() : heads.size();

        input.stored().reviews().stream()
                .filter(review -> review.round() != null)
                .forEach(review -> roundOfReview.put(review.id(), review.round()));
        // A rebase gives an old push a new id, which is no new round.
        Optional<CommitId> pushed = input.stored()
                .lastPush()
                .filter(push -> push.round() >= heads.size() || input.head().equals(push.commit()))
                .map(Change::commit);
        Stream.concat(
                        input.snapshot().reviews().stream(),
                        input.snapshot().listed().reviews().stream().map(ListedReviewers.BotReview::review))
                .filter(review -> review.isRound() && !roundOfReview.containsKey(review.id()))
                .sorted(Comparator.comparing(Review::submittedAt))
                .toList()
                .forEach(this::count);
        pushed.ifPresent(commit -> add(commit.value()));
    }

    /** The rounds so far keep their numbers when a reviewer is added to a loop that is under way. */
    private static CountedHeads fromStoredReviews(RuleInput input) {
        List<String> heads = new ArrayList<>();
        int beforeRun = 0;
        for (StoredReview review : input.stored().reviews()) {
            while (review.round() != null && heads.size() < review.round()) {
                heads.add(headOf(review.commitOid(), review.id()));
                beforeRun += review.run() < input.run() ? 1 : 0;
            }
        }
        return new CountedHeads(heads, beforeRun);
    }

    private static String headOf(@Nullable CommitId commit, NodeId review) {
        return commit == null ? review.value() : commit.value();
    }

    /** Returns the review's round, which is a new one unless its head is counted already. */
    int count(Review review) {
        return roundOfReview.computeIfAbsent(review.id(), id -> {
            int before = heads.size();
            String head = headOf(review.commitOid(), id);
            int round = add(head);
            boolean isOlder = SnapshotObserver.predatesRun(input, review) || input.wasCountedEarlier(head);
            beforeRun += heads.size() > before && isOlder ? 1 : 0;
            return round;
        });
    }

    private int add(String head) {
        if (!heads.contains(head)) {
            heads.add(head);
        }
        return heads.lastIndexOf(head) + 1;
    }

    Map<NodeId, Integer> roundOfReview() {
        return roundOfReview;
    }

    CountedHeads result() {
        return new CountedHeads(List.copyOf(heads), beforeRun);
    }
}
