package io.reviewloop.sandbox;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CodeRabbit. A clean result and every notice are edits of one summary, and its status ends green whatever it did. */
final class FakeCodeRabbit extends FakeReviewBot {
    static final String LOGIN = "coderabbitai";

    /** The summary keeps the last result under any later notice. */
    private String result = "";

    FakeCodeRabbit(SandboxState sandboxState, FakePullRequest pullRequest) {
        super(sandboxState, pullRequest, LOGIN, "@coderabbitai\\s+(full\\s+)?review");
        acknowledgeReplies();
    }

    @Override
    String acknowledgement(String reply) {
        return "Thanks, that settles it.\n\n<!-- <review_comment_%s> -->"
                .formatted(reply.contains("action=FIX") ? "addressed" : "withdrawn");
    }

    @Override
    void onRequest(FakeIssueComment request) {
        boolean alreadyReviewed = isHead(lastReviewed());
        pullRequest.comment(
                account(),
                "<!-- This is an auto-generated reply by CodeRabbit -->\n<details>\n<summary>%s</summary>\n\n%s\n\n</details>"
                        .formatted(
                                alreadyReviewed ? "Action not completed" : "Action performed",
                                alreadyReviewed ? "Already reviewed the last commit." : "Review triggered."));
        if (!alreadyReviewed) {
            start();
        }
    }

    @Override
    void showRunning(String commit) {
        summarize(notice("review in progress", "> " + range(commit)));
        status(commit, "PENDING", "Review in progress");
    }

    @Override
    void showReview(String commit, BotScript.Review review) {
        if (!review.inline().isEmpty() || !review.inBody().isEmpty()) {
            submit(
                    commit,
                    body(commit, review),
                    review.inline().stream()
                            .map(comment -> withBody(comment, finding(comment)))
                            .toList());
        }
        // Findings in the body are not "actionable", so the summary reads as clean beside them.
        result = review.inline().isEmpty() ? cleanResult(commit, commit) : coverage(commit);
        showGreen(commit);
    }

    @Override
    void showLimit(String commit, @Nullable Duration remaining) {
        String wait = remaining == null
                ? ""
                : "> **Next included review available in %d minutes.**\n"
                        .formatted(remaining.plusSeconds(59).toMinutes());
        summarize(notice("rate limited", "> ## Review limit reached\n" + wait + "> " + range(commit)));
        status(commit, "SUCCESS", "Review rate limited");
    }

    @Override
    void showSkip(String commit) {
        summarize(notice("review paused", "> ## Reviews paused"));
        status(commit, "SUCCESS", "Review paused");
    }

    @Override
    void showFailure(String commit) {
        summarize(notice("failure", "> ## Review failed"));
        status(commit, "SUCCESS", "Review failed");
    }

    @Override
    void showGreen(String commit) {
        summarize("");
        status(commit, "SUCCESS", "Review completed");
    }

    @Override
    void showLaggingResult(String commit) {
        result = cleanResult(commit, lastReviewed());
        showGreen(commit);
    }

    private String body(String commit, BotScript.Review review) {
        String count = review.inline().isEmpty()
                ? ""
                : "**Actionable comments posted: %d**\n\n"
                        .formatted(review.inline().size());
        return count
                + nitpicks(review.inBody())
                + "<details>\n<summary>Review info</summary>\n\n%s\n\n</details>\n\n".formatted(range(commit))
                + "<!-- This is an auto-generated comment by CodeRabbit for review status -->";
    }

    private static String nitpicks(List<InlineComment> comments) {
        String files = comments.stream()
                .map(comment ->
                        "<details>\n<summary>%s: 1</summary><blockquote>\n\n`%d-%d`: %s\n\n</blockquote></details>\n"
                                .formatted(comment.path(), comment.firstLine(), comment.lastLine(), finding(comment)))
                .collect(joining());
        return comments.isEmpty()
                ? ""
                : "<details>\n<summary>Nitpick comments: %d</summary><blockquote>\n\n%s\n</blockquote></details>\n\n"
                        .formatted(comments.size(), files);
    }

    private static String finding(InlineComment comment) {
        return "**%s** · **Functional Correctness**\n\n%s\n\n<!-- cr-comment:v1:%08x -->"
                .formatted(
                        level(comment, "Major", "Minor", "Trivial"),
                        comment.body(),
                        comment.body().hashCode());
    }

    private String cleanResult(String commit, String covered) {
        return """
                <!-- recent_review_status_start -->

                No actionable comments were generated in the recent review.

                <!-- recent_review_status_end -->
                %s
                <!-- recent_review_start -->

                %s

                <!-- recent_review_end -->
                """.formatted(coverage(covered), range(commit));
    }

    private static String coverage(String commit) {
        return "<!-- final_review_risk_coverage:{\"sourceCommitId\":\"%1$s\",\"coveredCommitId\":\"%1$s\",\"kind\":\"reviewed\"} -->"
                .formatted(commit);
    }

    private String range(String commit) {
        return "Reviewing files that changed from the base of the PR and between %s and %s."
                .formatted(pullRequest.baseTip(), commit);
    }

    private static String notice(String kind, String text) {
        return "<!-- This is an auto-generated comment: %1$s by coderabbit.ai -->\n\n%2$s\n\n<!-- end of auto-generated comment: %1$s by coderabbit.ai -->\n"
                .formatted(kind, text);
    }

    private void summarize(String notice) {
        writeSummary("<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n" + notice + result);
    }

    private void status(String commit, String state, String description) {
        if (isHead(commit)) {
            pullRequest.checks().reportStatus(account(), "CodeRabbit", state, description);
        }
    }
}
