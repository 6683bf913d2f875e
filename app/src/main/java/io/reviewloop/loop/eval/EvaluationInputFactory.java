package io.reviewloop.loop.eval;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Worker;
import java.util.List;

/** Builds, from a labelled comment, the objects that a loop would have read from GitHub. */
public final class EvaluationInputFactory {
    private EvaluationInputFactory() {}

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

    /** Assumes that the checkout holds the code that was commented on. */
    public static Worker.Assignment assignment(long id, LabelledComment comment, Worker.TaskContext context) {
        Integer last = comment.line();
        ReviewThread.Anchor anchor = null;
        if (last != null && context.withCode()) {
            var lines = new ReviewThread.Lines(requireNonNullElse(comment.startLine(), last), last);
            anchor = new ReviewThread.Anchor(lines, context.pullRequest().headOid(), lines);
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
                new Finding(id, remark, Finding.ThreadState.OPEN, Finding.PriorState.NONE, null, null, null), anchor);
    }
}
