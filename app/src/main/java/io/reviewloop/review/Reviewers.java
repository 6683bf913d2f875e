package io.reviewloop.review;

import io.reviewloop.platform.messages.ReviewerFiles;
import io.reviewloop.review.copilot.CopilotReviewer;
import io.reviewloop.review.profile.BotProfile;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The reviewers that ReviewLoop can request and read. */
public final class Reviewers {
    public static final Reviewer DEFAULT = new CopilotReviewer();

    /** The bots that have a profile. */
    public static final List<ReviewBot> BOTS = List.copyOf(ReviewerFiles.profiles(BotProfile.class));

    private Reviewers() {}

    public static List<Reviewer> all() {
        return Stream.concat(Stream.of(DEFAULT), BOTS.stream()).toList();
    }

    /** Finds a reviewer by its key in the settings, its name or its bot's login, in any case. */
    public static Optional<Reviewer> named(String name) {
        return all().stream()
                .filter(reviewer -> Stream.of(reviewer.key(), reviewer.name(), reviewer.botLogin())
                        .anyMatch(name::equalsIgnoreCase))
                .findFirst();
    }
}
