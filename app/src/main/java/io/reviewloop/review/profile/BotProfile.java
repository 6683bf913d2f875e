package io.reviewloop.review.profile;

import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A review bot, as its file in {@code reviewers} describes it. Every pattern is a {@link LinePattern}.
 *
 * @param key the file's name
 * @param request the comment that requests a review
 * @param triggers the phrases that start the bot, in any case and with any white space between their words
 * @param checks the names of its checks and commit statuses
 * @param signals for each thing that the bot wrote, the first that applies gives the state
 * @param waitTime a line of a notice about the quota, whose group has a time such as "1 hour and 5 minutes"
 * @param body null if its reviews have no body
 */
public record BotProfile(
        String key,
        String name,
        String login,
        String coAuthor,
        String request,
        List<String> triggers,
        boolean startsByItself,
        List<String> checks,
        List<Signal> signals,
        @Nullable LinePattern waitTime,
        @Nullable SeverityLabels severity,
        @Nullable BodyLayout body)
        implements ReviewBot {

    /** {@code line} sees a finding without layout tags, and its group is a key of {@code levels}. */
    public record SeverityLabels(LinePattern line, Map<String, Severity> levels) {}

    @Override
    public String botLogin() {
        return login;
    }

    @Override
    public String requestComment() {
        return request;
    }

    @Override
    public boolean ownsCheck(String name) {
        return checks.contains(name);
    }

    @Override
    public ReviewerState stateOf(BotActivity activity) {
        return new BotStateReader(this, activity).read();
    }

    @Override
    public ReviewReport read(String text) {
        return body == null ? new ReviewReport.Unreadable(List.of()) : new BotBodyParser(this, body).read(text);
    }

    @Override
    public Optional<Severity> severityOf(String comment) {
        SeverityLabels labels = severity;
        return labels == null
                ? Optional.empty()
                : labels.line()
                        .valuesIn(BotText.withoutLayout(BotText.outsideCode(comment)))
                        .findFirst()
                        .map(labels.levels()::get);
    }

    /** These bots are paid for by a plan, and no vendor reports the price of one review. */
    @Override
    public double priceOf(@Nullable String effort) {
        return 0;
    }
}
