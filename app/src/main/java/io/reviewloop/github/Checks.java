package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks of one commit, one for each name. {@code state} is the worst state among them. */
public record Checks(State state, List<Check> items) {
    /** Used when the token may not read checks. */
    public static final Checks UNKNOWN = new Checks(State.UNKNOWN, List.of());

    public static final Checks NONE = new Checks(State.NONE, List.of());

    /** Ordered from worst to best. */
    public enum State {
        FAILED,
        PENDING,
        CANCELLED,
        PASSED,
        SKIPPED,
        NONE,
        UNKNOWN
    }

    public record Check(NodeId id, String name, State state) {}

    /**
     * The names of the checks in each state before our push, which they may verify, and the jobs re-run since.
     * {@code failedRuns} holds {@link CheckRun#key keys}, because two workflows can use the same check name.
     */
    public record Baseline(
            List<String> passed,
            List<String> failed,
            List<String> pending,
            boolean verifies,
            List<String> required,
            List<String> failedRuns,
            List<Rerun> reruns) {
        /** A baseline stored by an earlier release lacks some of the lists. */
        public Baseline {
            pending = requireNonNullElse(pending, List.of());
            required = requireNonNullElse(required, List.of());
            failedRuns = requireNonNullElse(failedRuns, List.of());
            reruns = requireNonNullElse(reruns, List.of());
        }

        /** The checks that should report after the push. */
        public List<String> expected() {
            return Stream.concat(passed.stream(), pending.stream()).distinct().toList();
        }

        public Baseline with(Rerun rerun) {
            List<Rerun> all = Lists.concat(reruns, List.of(rerun));
            return new Baseline(passed, failed, pending, verifies, required, failedRuns, all);
        }
    }

    /** Our single request to re-run a job. {@code failedId} is the id of the run that the re-run should replace. */
    public record Rerun(String key, NodeId failedId, Instant at, boolean refused) {}

    /** The output of a check. {@code path} is empty unless the output points at a file. */
    public record Output(String text, String path, @Nullable Integer line) {}

    /** {@code runs} must be the {@link CheckRun#newest newest} ones. Runs that share a name get their worst state. */
    public static Checks of(List<CheckRun> runs) {
        Comparator<Check> worstFirst = Comparator.comparing(Check::state);
        List<Check> items = List.copyOf(runs.stream()
                .filter(run -> runs.stream().noneMatch(run::wasCancelledInFavourOf))
                .map(CheckRun::check)
                .collect(Collectors.toMap(Check::name, run -> run, BinaryOperator.minBy(worstFirst), TreeMap::new))
                .values());
        return new Checks(items.stream().min(worstFirst).map(Check::state).orElse(State.NONE), items);
    }

    public List<String> namesInState(State wanted) {
        return items.stream()
                .filter(check -> check.state() == wanted)
                .map(Check::name)
                .toList();
    }
}
