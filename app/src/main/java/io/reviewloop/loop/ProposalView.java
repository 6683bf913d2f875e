package io.reviewloop.loop;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.build.BuildLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a round would write.
 *
 * @param logs the builds without and with the change, if both fail and cannot be compared
 * @param commitMessage null if there is no commit. A proposal of an earlier release lacks this and the next two
 * @param threadsToResolve the ids of the findings whose threads would be resolved
 * @param statusComment the status comment once the round is written
 */
public record ProposalView(
        String id,
        CommitId headOid,
        String diff,
        List<Reply> replies,
        List<BuildLog.Excerpt> logs,
        @JsonIgnore @Nullable Long changeId,
        @Nullable String commitMessage,
        @Nullable List<Long> threadsToResolve,
        @Nullable String statusComment) {
    public record Reply(long findingId, String location, String text) {}

    /** The parts that are stored with the proposal itself. */
    public record Writes(
            List<Reply> replies, @Nullable String commitMessage, List<Long> threadsToResolve, String statusComment) {}
}
