package io.reviewloop.model;

import java.util.List;

/**
 * A proposal as people see it.
 *
 * @param diff empty if the round has only replies
 * @param logs the build without the change and with it, if both fail and cannot be compared
 */
public record ProposalView(String id, CommitId headOid, String diff, List<Reply> replies, List<BuildLog.Excerpt> logs) {
    public record Reply(long findingId, String location, String text) {}
}
