package io.reviewloop.loop.rules;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerState;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A bot that states its state in plain words, in one comment that it edits: "running", "clean SHA", "findings SHA",
 * "limited", "limited TIME", "skipped" or "failed". A review's body is "Findings", and then one finding on each line.
 */
public record PlainTextBot(String name, boolean startsByItself) implements ReviewBot {

    @Override
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String botLogin() {
        return key() + "-app";
    }

    @Override
    public String coAuthor() {
        return "%s <%s@example.com>".formatted(name, key());
    }

    @Override
    public String requestComment() {
        return "@%s review".formatted(key());
    }

    @Override
    public boolean ownsCheck(String check) {
        return check.equals(key());
    }

    @Override
    public double priceOf(String effort) {
        return 0;
    }

    @Override
    public ReviewReport read(String body) {
        List<ReviewReport.BodyFinding> findings = body.lines()
                .skip(1)
                .map(text -> new ReviewReport.BodyFinding("a.txt", 1, text, false))
                .toList();
        return body.startsWith("Findings")
                ? new ReviewReport.Parsed(false, null, "", null, findings.size(), findings, List.of(), null)
                : new ReviewReport.Unreadable(List.of());
    }

    @Override
    public ReviewerState stateOf(BotActivity activity) {
        Optional<ReviewerState> summary =
                Lists.last(activity.comments()).map(comment -> stateOf(comment, activity.head()));
        Optional<ReviewerState> reviewed = Lists.last(activity.reviews())
                .filter(review -> activity.head().equals(review.commit()))
                .map(review -> {
                    var source = new ReviewerState.Source(review.url(), review.submittedAt());
                    return review.body().startsWith("Findings")
                            ? new ReviewerState.Findings(source)
                            : new ReviewerState.Unknown(source);
                });
        return summary.filter(state -> !(state instanceof ReviewerState.NotAsked))
                .or(() -> reviewed)
                .orElse(new ReviewerState.NotAsked());
    }

    private static ReviewerState stateOf(BotActivity.Comment comment, CommitId head) {
        var source = new ReviewerState.Source(comment.url(), comment.updatedAt(), comment.createdAt());
        List<String> words = List.of(comment.body().split(" ", -1));
        boolean namesHead = words.contains(head.value());
        return switch (words.get(0)) {
            case "" -> new ReviewerState.NotAsked();
            case "running" -> new ReviewerState.Running();
            case "clean" -> namesHead ? new ReviewerState.Clean(source) : new ReviewerState.NotAsked();
            case "findings" -> namesHead ? new ReviewerState.Findings(source) : new ReviewerState.NotAsked();
            case "limited" -> new ReviewerState.Limited(source, words.size() > 1 ? Instant.parse(words.get(1)) : null);
            case "skipped" -> new ReviewerState.Skipped(source, "Reviews are paused.");
            case "failed" -> new ReviewerState.Failed(source, "Something went wrong.");
            default -> new ReviewerState.Unknown(source);
        };
    }
}
