package io.reviewloop.github;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pull request as GitHub describes it. A rename does not change its ids. */
public record PullRequest(
        NodeId id,
        PullRequestRef ref,
        NodeId repositoryId,
        String url,
        String title,
        String author,
        String body,
        State state,
        boolean draft,
        boolean inPrivateRepository,
        List<String> labels,
        String baseBranch,
        Head head,
        Merging merging) {
    public enum State {
        OPEN,
        CLOSED,
        MERGED
    }

    /** {@code repository} is owner/name, or null for a deleted fork. Another's fork may not be editable by us. */
    public record Head(
            @Nullable String repository,
            String branch,
            CommitId oid,
            boolean fork,
            boolean editable,
            boolean defaultBranch) {}

    public record Merging(Mergeable mergeable, boolean automatic, boolean queued) {}

    /** GitHub computes this in the background, after every push to either branch. */
    public enum Mergeable {
        MERGEABLE,
        CONFLICTING,
        @JsonEnumDefaultValue
        UNKNOWN
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public boolean hasLabel(String label) {
        return labels.stream().anyMatch(label::equalsIgnoreCase);
    }

    public boolean fork() {
        return head.fork();
    }

    public String headBranch() {
        return head.branch();
    }

    public CommitId headOid() {
        return head.oid();
    }

    public boolean hasBaseOf(PullRequest other) {
        return ref.equals(other.ref) && baseBranch.equals(other.baseBranch);
    }
}
