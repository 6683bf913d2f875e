package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Lists;
import io.reviewloop.model.Watched;
import io.reviewloop.model.Watched.Need;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one credential's probe looks at this time. Loops that expect a review come first, and a sixth is kept for the
 * rest, so that none waits for ever. Within each kind the one that was seen longest ago is next.
 *
 * @param batches each is one query, for one point
 * @param fullLooks loops that are owed a snapshot, for what the probe cannot see
 */
public record Sweep(List<List<Watched>> batches, List<Watched> fullLooks) {
    /** GitHub takes no more ids in one query. */
    private static final int BATCH = 100;

    private static final int FEWEST_POINTS = 3;

    /** Loops that are not running take turns, so that however many there are, they cost one point a sweep. */
    private static final int MOST_RESTING = BATCH;

    /** {@code allowance} is in points. A loop is owed a full look when it has asked for one, or has had none for {@code routine}. */
    public static Sweep plan(List<Watched> loops, int allowance, Instant now, Duration routine) {
        int points = Math.max(FEWEST_POINTS, allowance);
        int forOthers = Math.max(2, points / 6);
        List<Watched> chosen = new ArrayList<>(oldest(ofNeed(loops, Need.EXPECTS_REVIEW), (points - forOthers) * BATCH)
                .toList());
        Stream<Watched> others =
                Stream.concat(ofNeed(loops, Need.RUNNING), oldest(ofNeed(loops, Need.RESTING), MOST_RESTING));
        // The last point is for a full look.
        chosen.addAll(oldest(others, (points - 1) * BATCH - chosen.size()).toList());

        List<List<Watched>> batches = Lists.batches(chosen, BATCH);
        return new Sweep(batches, affordable(owedALook(loops, now, routine, batches.size()), points - batches.size()));
    }

    /** Routine looks take no more than the probe does. A loop that expects a review gets one with that review anyway. */
    private static List<Watched> owedALook(List<Watched> loops, Instant now, Duration routine, int mostRoutine) {
        Function<Watched, Instant> owedSince =
                loop -> requireNonNullElse(loop.lookAt(), loop.passedAt().plus(routine));
        Comparator<Watched> order = Comparator.comparing((Watched loop) -> loop.need() == Need.EXPECTS_REVIEW)
                .thenComparing(owedSince);
        List<Watched> owed = loops.stream()
                .filter(loop -> !owedSince.apply(loop).isAfter(now))
                .toList();
        Stream<Watched> asked = owed.stream().filter(loop -> loop.lookAt() != null);
        Stream<Watched> unasked = owed.stream()
                .filter(loop -> loop.lookAt() == null)
                .sorted(order)
                .limit(mostRoutine);
        // Those that wait for the look come first, or a thousand routine ones would hold up every wait for checks.
        return Stream.concat(asked.sorted(order), unasked).toList();
    }

    /** The first is made whatever it costs, and the next sweep waits until that has been earned. */
    private static List<Watched> affordable(List<Watched> looks, int points) {
        List<Watched> made = new ArrayList<>();
        int left = points;
        for (Watched loop : looks) {
            left -= loop.points();
            if (left < 0 && !made.isEmpty()) {
                break;
            }
            made.add(loop);
        }
        return made;
    }

    public int pointsForLooks() {
        return fullLooks.stream().mapToInt(Watched::points).sum();
    }

    private static Stream<Watched> ofNeed(List<Watched> loops, Need need) {
        return loops.stream().filter(loop -> loop.need() == need);
    }

    private static Stream<Watched> oldest(Stream<Watched> loops, int most) {
        return loops.sorted(Comparator.comparing(Watched::probedAt)).limit(most);
    }
}
