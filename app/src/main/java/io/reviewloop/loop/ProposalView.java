package io.reviewloop.loop;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.build.BuildLog;
import java.util.List;

/** {@code logs} holds the builds without and with the change, if both fail and cannot be compared. */
public record ProposalView(String id, CommitId headOid, String diff, List<Reply> replies, List<BuildLog.Excerpt> logs) {
    public record Reply(long findingId, String location, String text) {}
}
