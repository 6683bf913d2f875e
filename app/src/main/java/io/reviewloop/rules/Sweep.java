package io.reviewloop.rules;

import io.reviewloop.model.Lists;
import io.reviewloop.model.Watched;
import io.reviewloop.model.Watched.Need;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one credential's probe looks at this time. Loops that expect a review come first, and a sixth is kept for the
 * rest, so that none waits for ever. Within each kind the one that was seen longest ago is next.
 *
 * @param batches each is one query, for one point
 * @param fullLooks loops that are owed a snapshot, for what the probe cannot see; each costs a point or more
 */
public record Sweep(List<List<Watched>> batches, List<Watched> fullLooks) {
    /** GitHub takes no more ids in one query. */
    private static final int BATCH = 100;

    private static final int FEWEST_POINTS = 3;

    /** Loops that are not running take turns, so that however many there are, they cost one point a sweep. */
    private static final int MOST_RESTING = BATCH;

    /** {@code allowance} is in points. A loop whose last pass was before {@code stale} is owed a full look. */
    public static Sweep plan(List<Watched> loops, int allowance, Instant stale) {
        int points = Math.max(FEWEST_POINTS, allowance);
        int forOthers = Math.max(2, points / 6);
        List<Watched> chosen = new ArrayList<>(oldest(ofNeed(loops, Need.EXPECTS_REVIEW), (points - forOthers) * BATCH)
                .toList());
        Stream<Watched> others =
                Stream.concat(ofNeed(loops, Need.RUNNING), oldest(ofNeed(loops, Need.RESTING), MOST_RESTING));
        // The last point is for a full look.
        chosen.addAll(oldest(others, (points - 1) * BATCH - chosen.size()).toList());

        List<List<Watched>> batches = Lists.batches(chosen, BATCH);
        // A loop that expects a review gets its snapshot with that review, or at its deadline.
        List<Watched> fullLooks = chosen.stream()
                .filter(loop -> loop.passedAt().isBefore(stale))
                .sorted(Comparator.comparing((Watched loop) -> loop.need() == Need.EXPECTS_REVIEW)
                        .thenComparing(Watched::passedAt))
                .limit(Math.min(batches.size(), points - batches.size()))
                .toList();
        return new Sweep(batches, fullLooks);
    }

    private static Stream<Watched> ofNeed(List<Watched> loops, Need need) {
        return loops.stream().filter(loop -> loop.need() == need);
    }

    private static Stream<Watched> oldest(Stream<Watched> loops, int most) {
        return loops.sorted(Comparator.comparing(Watched::probedAt)).limit(most);
    }
}
