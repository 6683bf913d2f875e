package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one commit, one for each name.
 *
 * @param state the worst among them
 */
public record Checks(State state, List<Check> items) {
    /** The token may not read them. */
    public static final Checks UNKNOWN = new Checks(State.UNKNOWN, List.of());

    public static final Checks NONE = new Checks(State.NONE, List.of());

    /** It fails when Copilot's quota runs out, which says nothing about the code. */
    private static final String COPILOTS_OWN = "copilot-pull-request-reviewer";

    /** Worst first. */
    public enum State {
        FAILED,
        PENDING,
        CANCELLED,
        PASSED,
        SKIPPED,
        NONE,
        UNKNOWN
    }

    /** {@code id} is its GraphQL node id. */
    public record Check(NodeId id, String name, State state) {}

    /**
     * The checks as they stood before a push of ours, by name, and the jobs that we have re-run since.
     *
     * @param verifies whether the checks judge the push
     * @param failedRuns the {@link CheckRun#key keys} of the failed ones, since two workflows can use one name
     */
    public record Baseline(
            List<String> passed,
            List<String> failed,
            List<String> pending,
            boolean verifies,
            List<String> required,
            List<String> failedRuns,
            List<Rerun> reruns) {
        /** One that an earlier release stored lacks some of the lists. */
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
            List<Rerun> all = Stream.concat(reruns.stream(), Stream.of(rerun)).toList();
            return new Baseline(passed, failed, pending, verifies, required, failedRuns, all);
        }
    }

    /** Our one request to run a job again. {@code failedId} is the id of the run that it should replace. */
    public record Rerun(String key, NodeId failedId, Instant at, boolean refused) {}

    /** What a check has to say for itself. {@code path} is empty unless it points at a file. */
    public record Output(String text, String path, @Nullable Integer line) {}

    /** {@code runs} must be the {@link CheckRun#newest newest} ones. Those that share a name count as the worst of them. */
    public static Checks of(List<CheckRun> runs) {
        Comparator<Check> worstFirst = Comparator.comparing(Check::state);
        List<Check> items = List.copyOf(runs.stream()
                .filter(run -> runs.stream().noneMatch(run::wasCancelledFor))
                .map(CheckRun::check)
                .collect(Collectors.toMap(Check::name, run -> run, BinaryOperator.minBy(worstFirst), TreeMap::new))
                .values());
        return new Checks(items.stream().min(worstFirst).map(Check::state).orElse(State.NONE), items);
    }

    /** All but Copilot's own. */
    public List<Check> ofTheCode() {
        return items.stream()
                .filter(check -> !check.name().equals(COPILOTS_OWN))
                .toList();
    }

    public List<String> named(State wanted) {
        return ofTheCode().stream()
                .filter(check -> check.state() == wanted)
                .map(Check::name)
                .toList();
    }
}
