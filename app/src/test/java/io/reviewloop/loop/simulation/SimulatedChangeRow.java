package io.reviewloop.loop.simulation;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Change;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.Verification;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** An in-memory row of the change table. */
final class SimulatedChangeRow {
    private static final List<FileStat> FILES = List.of(new FileStat("a.txt", 2, 1));

    final long id;
    final UUID key;
    final int round;
    final List<Long> reverts;
    private final int run;
    private final CommitId base;
    Change.State state = Change.State.PREPARED;
    Change.RevertState fate = Change.RevertState.STANDING;
    CommitId commit;
    Instant pushedAt;
    Checks.Baseline baseline;
    Verification verification = Verification.withoutBuild(Verification.Result.VERIFIED);

    SimulatedChangeRow(long id, UUID key, int run, int round, CommitId base, List<Long> reverts) {
        this.id = id;
        this.key = key;
        this.run = run;
        this.round = round;
        this.base = base;
        this.reverts = reverts;
    }

    Change read() {
        return new Change(
                id,
                key,
                run,
                round,
                state,
                base,
                "",
                FILES,
                verification,
                commit,
                pushedAt,
                reverts,
                fate,
                Change.ScopeExcess.UNKNOWN,
                false,
                baseline);
    }
}
