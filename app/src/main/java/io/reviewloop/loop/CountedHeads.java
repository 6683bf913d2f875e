package io.reviewloop.loop;

import io.reviewloop.platform.ids.CommitId;
import java.util.List;

/**
 * The rounds of a loop that has a reviewer other than Copilot: each head that a listed reviewer reviewed, or that we
 * pushed. GitHub cannot give this number, because a bot overwrites its summary and a check belongs to one head.
 *
 * @param heads one for each round, in order. A round whose commit is unknown has the id of its review instead
 * @param beforeRun how many of these rounds came before the current run
 */
public record CountedHeads(List<String> heads, int beforeRun) {

    public int count() {
        return heads.size();
    }

    public int countInRun() {
        return heads.size() - beforeRun;
    }

    /** Returns 0 for a head that is not a round yet. */
    public int roundOf(CommitId head) {
        return heads.lastIndexOf(head.value()) + 1;
    }
}
