package io.reviewloop.benchmarks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scripted reviewers. Each plans its rounds from a seed, and finds nothing once they run out. */
enum Reviewer {
    /** One to three defects a round, now and then with a nit. */
    PRODUCTIVE {
        @Override
        List<List<Point>> rounds(Random random) {
            Deque<Point> defects = shuffled(Points::defects, random);
            Deque<Point> nits = shuffled(Points::nits, random);
            return plan(
                    PRODUCTIVE_ROUNDS,
                    round -> Stream.concat(
                            take(
                                    defects,
                                    Math.min(1 + random.nextInt(3), defects.size() - (PRODUCTIVE_ROUNDS - round))),
                            take(nits, random.nextInt(3) / 2)));
        }
    },

    /** A first round with two defects, and then one to four nits in every round. */
    ENDLESS_NITS {
        @Override
        List<List<Point>> rounds(Random random) {
            Deque<Point> defects = shuffled(Points::defects, random);
            Deque<Point> nits = shuffled(Points::nits, random);
            return plan(
                    12, round -> Stream.concat(take(defects, round == 1 ? 2 : 0), take(nits, 1 + random.nextInt(4))));
        }
    },

    /** From the first or second round, it goes round two or three views of one line, among real defects. */
    FLIP_FLOP {
        @Override
        List<List<Point>> rounds(Random random) {
            Deque<Point> defects = shuffled(Points::defects, random);
            List<Point> views = Points.opinions(oneOf(Ferry.STORES, random), random.nextBoolean());
            int first = 1 + random.nextInt(2);
            return plan(
                    12,
                    round -> Stream.concat(
                            take(defects, 1 + random.nextInt(2)),
                            round < first ? Stream.empty() : Stream.of(views.get((round - first) % views.size()))));
        }
    },

    /** After one or two sound rounds, each also asks for work in an older file, which the judge mostly takes for a defect. */
    SCOPE_CREEP {
        @Override
        List<List<Point>> rounds(Random random) {
            Deque<Point> defects = shuffled(Points::defects, random);
            int sound = 1 + random.nextInt(2);
            return plan(
                    sound + Ferry.STORES.size(),
                    round -> round <= sound
                            ? take(defects, 1 + random.nextInt(3))
                            : Stream.concat(
                                    take(defects, random.nextInt(2)),
                                    Stream.of(Points.elsewhere(
                                            Ferry.STORES.get(round - sound - 1),
                                            oneOf(Ferry.OLDER, random),
                                            random.nextInt(4) == 0 ? "fix.local" : "fix.defect"))));
        }
    };

    static final int PRODUCTIVE_ROUNDS = 25;

    abstract List<List<Point>> rounds(Random random);

    private static List<List<Point>> plan(int rounds, IntFunction<Stream<Point>> round) {
        return IntStream.rangeClosed(1, rounds)
                .mapToObj(number -> round.apply(number).toList())
                .toList();
    }

    private static Deque<Point> shuffled(Function<String, Stream<Point>> kind, Random random) {
        List<Point> all = Ferry.STORES.stream().flatMap(kind).collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all, random);
        return new ArrayDeque<>(all);
    }

    private static Stream<Point> take(Deque<Point> points, int count) {
        return Stream.generate(points::remove).limit(count);
    }

    private static String oneOf(List<String> names, Random random) {
        return names.get(random.nextInt(names.size()));
    }
}
