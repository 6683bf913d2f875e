package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One check run or commit status. GitHub's rollup also lists superseded runs, in no particular order. A queued run has
 * no {@code startedAt}. {@code number} is the REST id, which in Actions is the job's id, and 0 for a status. A run that
 * {@code awaitsApproval} is pending until a person acts.
 */
public record CheckRun(
        Checks.Check check,
        Suite suite,
        @Nullable Instant startedAt,
        long number,
        boolean required,
        boolean awaitsApproval) {
    public CheckRun(Checks.Check check, Suite suite, @Nullable Instant startedAt, long number, boolean required) {
        this(check, suite, startedAt, number, required, false);
    }

    /** {@code workflow} and {@code event} are empty outside Actions, or if the token may not read Actions. */
    public record Suite(NodeId id, String workflow, String event, boolean running) {
        public static final Suite NONE = new Suite(new NodeId(""), "", "", false);
    }

    private static final Comparator<CheckRun> OLDEST_FIRST = Comparator.comparing(
                    CheckRun::startedAt, Comparator.nullsLast(Comparator.<Instant>naturalOrder()))
            .thenComparingLong(CheckRun::number);

    /** The newest run of each name, workflow and event. */
    public static List<CheckRun> newest(List<CheckRun> runs) {
        Map<List<String>, CheckRun> newest = new LinkedHashMap<>();
        for (CheckRun run : runs) {
            // Without a workflow name, runs of different suites may be different checks, so both are kept.
            String suite = run.isActionsJob() ? "" : run.suite.id().value();
            newest.merge(List.of(run.key(), suite), run, BinaryOperator.maxBy(OLDEST_FIRST));
        }
        return List.copyOf(newest.values());
    }

    /** Identifies the same check in a re-run, and on a later commit. */
    public String key() {
        return "%s/%s/%s".formatted(suite.workflow(), suite.event(), name());
    }

    public String name() {
        return check.name();
    }

    public boolean is(Checks.State state) {
        return check.state() == state;
    }

    public boolean isActionsJob() {
        return !suite.workflow().isEmpty();
    }

    /** A workflow that runs on two events often cancels one of its runs in favour of the other. */
    boolean wasCancelledInFavourOf(CheckRun other) {
        return is(Checks.State.CANCELLED)
                && !other.is(Checks.State.CANCELLED)
                && !other.is(Checks.State.SKIPPED)
                && name().equals(other.name())
                && suite.workflow().equals(other.suite.workflow());
    }
}
