package io.reviewloop.sandbox;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Codex. It has no check. Its state is a marker in one summary, and it also reacts to the pull request. */
final class FakeCodex extends FakeReviewBot {
    static final String LOGIN = "chatgpt-codex-connector";

    FakeCodex(SandboxState sandboxState, FakePullRequest pullRequest) {
        super(sandboxState, pullRequest, LOGIN, "@codex\\s+review");
    }

    /** The eyes on a request are never removed, as has been seen of the real bot. */
    @Override
    void onRequest(FakeIssueComment request) {
        request.reactions().set(account(), "EYES");
        start();
    }

    @Override
    void showRunning(String commit) {
        pullRequest.reactions().set(account(), "EYES");
        summarize(commit, "running", null);
    }

    @Override
    void showReview(String commit, BotScript.Review review) {
        boolean found = !review.inline().isEmpty() || !review.inBody().isEmpty();
        if (found) {
            String inBody = review.inBody().stream()
                    .map(comment -> "%s/blob/%s/%s#L%d\n%s\n\n"
                            .formatted(
                                    pullRequest.repository().url(),
                                    commit,
                                    comment.path(),
                                    comment.lastLine(),
                                    finding(comment)))
                    .collect(joining());
            submit(
                    commit,
                    "<!-- codex-review-receipt:v1 -->\n\n### 💡 Codex Review\n\n%s**Reviewed commit:** `%s`\n"
                            .formatted(inBody, commit.substring(0, 10)),
                    review.inline().stream()
                            .map(comment -> withBody(comment, finding(comment)))
                            .toList());
        }
        pullRequest.reactions().set(account(), found ? null : "THUMBS_UP");
        summarize(commit, "completed", found);
    }

    @Override
    void showLimit(String commit, @Nullable Duration remaining) {
        showFailure(commit);
        pullRequest.comment(account(), "You have reached your Codex usage limits for code reviews.");
    }

    @Override
    void showSkip(String commit) {
        showFailure(commit);
        pullRequest.comment(account(), "To use Codex here, set up this repository first.");
    }

    @Override
    void showFailure(String commit) {
        pullRequest.reactions().set(account(), null);
        summarize(commit, "failed", null);
    }

    @Override
    void showGreen(String commit) {
        pullRequest.reactions().set(account(), "THUMBS_UP");
        summarize(lastReviewed(), "completed", false);
    }

    @Override
    void showLaggingResult(String commit) {
        showGreen(commit);
    }

    private static String finding(InlineComment comment) {
        return "**<sub><sub>![%1$s Badge](https://img.shields.io/badge/%1$s-orange?style=flat)</sub></sub>  A possible bug**\n\n%2$s\n\n<!-- codex-code-review-finding:v1 -->"
                .formatted(level(comment, "P1", "P2", "P3"), comment.body());
    }

    private void summarize(String commit, String status, @Nullable Boolean found) {
        writeSummary("""
                <!-- codex-pull-request-review-summary -->
                <!-- codex-review-state:v1 {"code_review":{"commit_sha":"%1$s","has_any_findings":%2$s,"has_unresolved_findings":%2$s,"status":"%3$s"},"security_review":{"commit_sha":null,"has_any_findings":null,"has_unresolved_findings":null,"status":null}} -->

                ## Codex Review Summary
                """.formatted(commit, found, status));
    }
}
