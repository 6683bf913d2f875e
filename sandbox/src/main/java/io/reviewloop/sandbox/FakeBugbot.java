package io.reviewloop.sandbox;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cursor Bugbot. Its result is the text of its check, whose conclusion is neutral for findings and errors alike. */
final class FakeBugbot extends FakeReviewBot {
    static final String LOGIN = "cursor";

    FakeBugbot(SandboxState sandboxState, FakePullRequest pullRequest) {
        super(sandboxState, pullRequest, LOGIN, "bugbot\\s+run|cursor\\s+review");
    }

    @Override
    void showRunning(String commit) {
        check(commit, null, "Bugbot Analysis Progress");
    }

    @Override
    void showReview(String commit, BotScript.Review review) {
        List<InlineComment> threads = Stream.concat(review.inline().stream(), review.inBody().stream())
                .map(comment -> withBody(
                        comment,
                        "### A possible bug\n\n**%s Severity**\n\n%s\n\n<!-- BUGBOT_BUG_ID: %08x -->"
                                .formatted(
                                        level(comment, "High", "Medium", "Low"),
                                        comment.body(),
                                        comment.body().hashCode())))
                .toList();
        if (threads.isEmpty()) {
            check(commit, "SUCCESS", "**Final Result:** Bugbot completed review - no issues found! ✅");
            return;
        }
        String found = "found %d potential issue%s.".formatted(threads.size(), threads.size() == 1 ? "" : "s");
        submit(commit, body("Cursor Bugbot has reviewed your changes and " + found, commit), threads);
        check(commit, "NEUTRAL", "**Final Result:** Bugbot completed review and " + found);
    }

    @Override
    void showLimit(String commit, @Nullable Duration remaining) {
        check(commit, "NEUTRAL", "");
        pullRequest.comment(account(), "<h3>Bugbot couldn't run - usage limit reached</h3>\n\nAsk an admin for more.");
    }

    @Override
    void showSkip(String commit) {
        check(commit, "NEUTRAL", "");
        pullRequest.comment(account(), "<!-- BUGBOT_TOO_LARGE_TO_REVIEW -->\nSplit this pull request.");
    }

    @Override
    void showFailure(String commit) {
        check(commit, "NEUTRAL", "Bugbot failed to run");
    }

    @Override
    void showGreen(String commit) {
        check(commit, "SUCCESS", "");
    }

    @Override
    void showLaggingResult(String commit) {
        submit(commit, body("✅ Bugbot reviewed your changes and found no new issues!", lastReviewed()), List.of());
    }

    @Override
    String unknownBody() {
        return "<!-- BUGBOT_REVIEW -->\n" + super.unknownBody();
    }

    private static String body(String result, String commit) {
        return "<!-- BUGBOT_REVIEW -->\n%s\n\n<sup>Reviewed by [Cursor Bugbot](https://cursor.com/bugbot) for commit %s.</sup>"
                .formatted(result, commit);
    }

    private void check(String commit, @Nullable String conclusion, String summary) {
        if (isHead(commit)) {
            pullRequest
                    .checks()
                    .reportAsApp(
                            "Cursor Bugbot", conclusion, new FakeChecks.AppOutput(LOGIN, "Bugbot Review", summary));
        }
    }
}
