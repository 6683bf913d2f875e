package io.reviewloop.rules.simulation;

import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Verification;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** A change as its table holds it. */
final class ChangeRow {
    private static final List<FileStat> FILES = List.of(new FileStat("a.txt", 2, 1));

    final long id;
    final UUID key;
    final int round;
    final List<Long> reverts;
    private final int run;
    private final CommitId base;
    Change.State state = Change.State.PREPARED;
    Change.Fate fate = Change.Fate.STANDING;
    CommitId commit;
    Instant pushedAt;
    Checks.Baseline baseline;
    Verification verification = Verification.withoutBuild(Verification.Result.VERIFIED);

    ChangeRow(long id, UUID key, int run, int round, CommitId base, List<Long> reverts) {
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
                Change.Reach.UNKNOWN,
                false,
                baseline);
    }
}
