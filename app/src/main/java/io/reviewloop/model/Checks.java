package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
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

    /** Worst first. A cancelled run comes last, since a later run of the same name replaces it. */
    public enum State {
        FAILED,
        PENDING,
        PASSED,
        SKIPPED,
        CANCELLED,
        NONE,
        UNKNOWN
    }

    /** {@code id} is its GraphQL node id. */
    public record Check(String id, String name, State state) {}

    /** The checks as they stood before a push of ours. {@code verifies} says that they judge the push. */
    public record Baseline(List<String> passed, List<String> failed, List<String> pending, boolean verifies) {
        /** One that release 0.1.0 stored has no pending checks. */
        public Baseline {
            pending = requireNonNullElse(pending, List.of());
        }
    }

    /** What a check has to say for itself. {@code path} is empty unless it points at a file. */
    public record Output(String text, String path, @Nullable Integer line) {}

    public static Checks of(List<Check> runs) {
        Comparator<Check> worstFirst = Comparator.comparing(Check::state);
        List<Check> items = List.copyOf(runs.stream()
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
