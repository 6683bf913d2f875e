package io.reviewloop.github;

import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.Reviewers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A bot that reviews a pull request, and that the {@code reviewers} setting does not mention. */
public record UnlistedBot(String login) {

    /** Finds the bots that have opened a thread, and those with a profile that have left any trace of a review. */
    public static List<UnlistedBot> on(Snapshot snapshot, ReviewerRoles roles) {
        Stream<String> withThreads = snapshot.threads().stream()
                .filter(ReviewThread::isAnotherBots)
                .map(thread -> thread.firstComment().author());
        Stream<String> withProfiles =
                Reviewers.BOTS.stream().filter(bot -> hasPosted(bot, snapshot)).map(ReviewBot::botLogin);
        return Stream.concat(withThreads, withProfiles)
                .distinct()
                .sorted()
                .filter(login -> roles.find(login).isEmpty())
                .map(UnlistedBot::new)
                .toList();
    }

    private static boolean hasPosted(ReviewBot bot, Snapshot snapshot) {
        BotPosts posts = snapshot.botPosts();
        return snapshot.checkRuns().stream().anyMatch(run -> bot.ownsCheck(run.name()))
                || posts.reviews().stream().anyMatch(review -> review.login().equals(bot.botLogin()))
                || posts.comments().stream().anyMatch(comment -> comment.login().equals(bot.botLogin()));
    }

    public String name() {
        return profile().map(Reviewer::name).orElse(login);
    }

    public String notice() {
        return "The bot %s is on this pull request and not among the `reviewers`, so its threads are left to a person."
                .formatted(name());
    }

    /** It does not suggest {@code required}, because a list with a required reviewer would also drop the default ones. */
    public String remedy() {
        String line = profile().map(reviewer -> reviewer.key() + ": optional").orElse(login + ": answer");
        return "To have ReviewLoop answer it, add `%s` under `reviewers` in .github/reviewloop.yml.".formatted(line);
    }

    private Optional<Reviewer> profile() {
        return Reviewers.named(login);
    }
}
