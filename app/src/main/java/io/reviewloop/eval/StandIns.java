package io.reviewloop.eval;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.worker.Worker;
import java.util.List;

/** What a loop would have learnt from GitHub, made up from a labelled comment. */
public final class StandIns {
    private StandIns() {}

    public static PullRequest pullRequest(LabelledComment comment, CommitId commit) {
        String[] repository = comment.repo().split("/", 2);
        return new PullRequest(
                new NodeId(""),
                new PullRequestRef(repository[0], repository[repository.length - 1], 1),
                new NodeId(""),
                comment.pullRequest().isEmpty() ? comment.repo() : comment.pullRequest(),
                comment.title().isEmpty() ? "(The title and the description are not known.)" : comment.title(),
                "",
                "",
                PullRequest.State.OPEN,
                false,
                false,
                List.of(),
                "",
                new PullRequest.Head(comment.repo(), "", commit, false, true, false),
                new PullRequest.Merging(PullRequest.Mergeable.MERGEABLE, false, false));
    }

    /** The checkout is taken to be the code that was commented on. */
    public static Worker.Assignment assignment(long id, LabelledComment comment, Worker.Brief brief) {
        Integer last = comment.line();
        ReviewThread.Anchor anchor = null;
        if (last != null && brief.withCode()) {
            var lines = new ReviewThread.Lines(requireNonNullElse(comment.startLine(), last), last);
            anchor = new ReviewThread.Anchor(lines, brief.pullRequest().headOid(), lines);
        }
        var remark = new Finding.Remark(
                Finding.Source.THREAD,
                comment.id(),
                null,
                1,
                comment.path(),
                last,
                comment.body(),
                "",
                comment.author(),
                comment.code());
        return new Worker.Assignment(
                new Finding(id, remark, Finding.Standing.OPEN, Finding.Past.NONE, null, null, null), anchor);
    }
}
