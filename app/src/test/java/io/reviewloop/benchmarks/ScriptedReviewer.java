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

/** The scripted reviewers. Each plans its rounds from a seed, and finds nothing after the last planned round. */
enum ScriptedReviewer {
    /** Raises one to three defects in each round, and sometimes a nit. */
    PRODUCTIVE {
        @Override
        List<List<ScriptedFinding>> rounds(Random random) {
            Deque<ScriptedFinding> defects = shuffled(ScriptedFindingCatalogue::defects, random);
            Deque<ScriptedFinding> nits = shuffled(ScriptedFindingCatalogue::nits, random);
            return plan(
                    PRODUCTIVE_ROUNDS,
                    round -> Stream.concat(
                            take(
                                    defects,
                                    Math.min(1 + random.nextInt(3), defects.size() - (PRODUCTIVE_ROUNDS - round))),
                            take(nits, random.nextInt(3) / 2)));
        }
    },

    /** Raises two defects in the first round, and one to four nits in every round. */
    ENDLESS_NITS {
        @Override
        List<List<ScriptedFinding>> rounds(Random random) {
            Deque<ScriptedFinding> defects = shuffled(ScriptedFindingCatalogue::defects, random);
            Deque<ScriptedFinding> nits = shuffled(ScriptedFindingCatalogue::nits, random);
            return plan(
                    12, round -> Stream.concat(take(defects, round == 1 ? 2 : 0), take(nits, 1 + random.nextInt(4))));
        }
    },

    /**
     * From the first or second round, cycles through two or three conflicting opinions on one line, along with real
     * defects.
     */
    FLIP_FLOP {
        @Override
        List<List<ScriptedFinding>> rounds(Random random) {
            Deque<ScriptedFinding> defects = shuffled(ScriptedFindingCatalogue::defects, random);
            List<ScriptedFinding> opinions = ScriptedFindingCatalogue.conflictingOpinions(
                    oneOf(SampleCodebase.STORES, random), random.nextBoolean());
            int first = 1 + random.nextInt(2);
            return plan(
                    12,
                    round -> Stream.concat(
                            take(defects, 1 + random.nextInt(2)),
                            round < first
                                    ? Stream.empty()
                                    : Stream.of(opinions.get((round - first) % opinions.size()))));
        }
    },

    /**
     * After one or two normal rounds, each round also asks for work in an existing file, which the judge mostly treats
     * as a defect.
     */
    SCOPE_CREEP {
        @Override
        List<List<ScriptedFinding>> rounds(Random random) {
            Deque<ScriptedFinding> defects = shuffled(ScriptedFindingCatalogue::defects, random);
            int roundsInScope = 1 + random.nextInt(2);
            return plan(
                    roundsInScope + SampleCodebase.STORES.size(),
                    round -> round <= roundsInScope
                            ? take(defects, 1 + random.nextInt(3))
                            : Stream.concat(
                                    take(defects, random.nextInt(2)),
                                    Stream.of(ScriptedFindingCatalogue.outOfScope(
                                            SampleCodebase.STORES.get(round - roundsInScope - 1),
                                            oneOf(SampleCodebase.EXISTING_CLASSES, random),
                                            random.nextInt(4) == 0 ? "fix.local" : "fix.defect"))));
        }
    };

    static final int PRODUCTIVE_ROUNDS = 25;

    abstract List<List<ScriptedFinding>> rounds(Random random);

    private static List<List<ScriptedFinding>> plan(int rounds, IntFunction<Stream<ScriptedFinding>> round) {
        return IntStream.rangeClosed(1, rounds)
                .mapToObj(number -> round.apply(number).toList())
                .toList();
    }

    private static Deque<ScriptedFinding> shuffled(Function<String, Stream<ScriptedFinding>> kind, Random random) {
        List<ScriptedFinding> all =
                SampleCodebase.STORES.stream().flatMap(kind).collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all, random);
        return new ArrayDeque<>(all);
    }

    private static Stream<ScriptedFinding> take(Deque<ScriptedFinding> points, int count) {
        return Stream.generate(points::remove).limit(count);
    }

    private static String oneOf(List<String> names, Random random) {
        return names.get(random.nextInt(names.size()));
    }
}
