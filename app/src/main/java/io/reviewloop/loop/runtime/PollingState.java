package io.reviewloop.loop.runtime;

import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.store.PollingStore.Position;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.quartz.JobDataMap;

/** What one run of a credential's polling job leaves for the next, on any node. Quartz stores it with the job. */
record PollingState(JobDataMap jobData) {
    private static final String PAID_UNTIL = "paidUntil";
    private static final String LAST_OWNER = "lastOwner ";
    private static final String LAST_LOOP = "lastLoop ";

    /** The time by which polling's share of the rate limit covers the points that it has spent. */
    Instant paidUntil() {
        return jobData.containsKey(PAID_UNTIL) ? Instant.parse(jobData.getString(PAID_UNTIL)) : Instant.EPOCH;
    }

    void setPaidUntil(Instant time) {
        jobData.put(PAID_UNTIL, time.toString());
    }

    Position position(PolledLoop.Need need) {
        return jobData.containsKey(LAST_LOOP + need)
                ? new Position(jobData.getString(LAST_OWNER + need), jobData.getLong(LAST_LOOP + need))
                : Position.START;
    }

    void recordTurnOf(List<PolledLoop> loops) {
        loops.forEach(loop -> recordTurnOf(loop, loop.need()));
    }

    void recordTurnOf(PolledLoop loop, PolledLoop.Need among) {
        jobData.put(LAST_OWNER + among, loop.owner().toLowerCase(Locale.ROOT));
        jobData.put(LAST_LOOP + among, loop.loopId());
    }
}
