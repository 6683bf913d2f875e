package io.reviewloop.model;

import java.util.List;

/** A proposal as people see it. {@code diff} is empty if the round has only replies. */
public record ProposalView(String id, String headOid, String diff, List<Reply> replies) {
    public record Reply(long findingId, String location, String text) {}
}
