package io.reviewloop.loop.simulation;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.loop.rules.PlainTextBot;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewerRole;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Simulates a bot other than Copilot: it edits one summary, meets quotas, hangs, and may ignore a push or a request. */
final class SimulatedBot {
    /** What the bot really read. */
    record Diff(CommitId head, String base) {}

    final PlainTextBot profile;
    final ReviewerRole role;
    final Set<Diff> read = new HashSet<>();
    final List<BotPosts.PostedReview> reviews = new ArrayList<>();
    /** The time of our latest request for the head, until the bot reports something. */
    Instant unansweredSince;
    /** When the head was pushed, until the bot reports something. */
    Instant silentSince;

    private final SimulatedGitHub github;
    private final SeededRandom random;
    private final int findingChance;
    private final int obedience;
    private BotActivity.Comment summary;
    private Diff reading;

    SimulatedBot(PlainTextBot profile, ReviewerRole role, SimulatedGitHub github, SeededRandom random) {
        this.profile = profile;
        this.role = role;
        this.github = github;
        this.random = random;
        findingChance = random.oneOf(List.of(20, 50, 50, 100));
        obedience = random.oneOf(List.of(0, 90, 90, 100, 100, 100));
    }

    void onPush() {
        unansweredSince = null;
        silentSince = github.now;
        if (profile.startsByItself() && random.percent(90)) {
            start();
        }
    }

    void onRequest() {
        unansweredSince = github.now;
        if (random.percent(obedience)) {
            start();
        }
    }

    private void start() {
        reading = new Diff(github.head(), github.base);
        if (random.percent(70)) {
            summary = comment("running");
        }
    }

    boolean isReading() {
        return reading != null;
    }

    /** Ends the review that is under way, and describes the outcome. */
    String finish() {
        Diff diff = reading;
        reading = null;
        if (random.percent(3)) {
            return profile.name() + " hangs";
        }
        unansweredSince = null;
        silentSince = null;
        if (random.percent(18)) {
            String until = "limited " + github.now.plusSeconds(random.between(60, 3000));
            return report(random.oneOf(List.of(until, until, "limited", "failed", "skipped", "LGTM")));
        }
        read.add(diff);
        if (!random.percent(findingChance)) {
            return report("clean " + diff.head());
        }
        var id = new NodeId("%s review %d".formatted(profile.name(), reviews.size() + 1));
        String body = random.percent(15) ? "Findings\n" + id : "Findings";
        reviews.add(new BotPosts.PostedReview(profile.botLogin(), id, id.value(), diff.head(), github.now, body));
        // Copilot counts its own texts as new, so a bot must not have used them first.
        github.openThread().add(ReviewComment.AuthorKind.BOT, profile.botLogin(), "q" + random.between(1, 30), id);
        report("");
        return "%s submits %s of %s".formatted(profile.name(), id, diff.head());
    }

    private String report(String text) {
        summary = comment(text);
        return "%s says: %s".formatted(profile.name(), text);
    }

    private BotActivity.Comment comment(String text) {
        return new BotActivity.Comment("summary", Instant.EPOCH, github.now, text);
    }

    Stream<BotPosts.Comment> comments() {
        return Stream.ofNullable(summary).map(comment -> new BotPosts.Comment(profile.botLogin(), comment));
    }

    /** After a force-push, GitHub reports old reviews as being of the new head. */
    void onForcePush() {
        reviews.replaceAll(old -> new BotPosts.PostedReview(
                old.login(), old.id(), old.url(), github.head(), old.submittedAt(), old.body()));
    }
}
