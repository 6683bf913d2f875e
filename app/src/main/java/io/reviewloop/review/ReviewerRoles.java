package io.reviewloop.review;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code reviewers} of the service's settings or of a repository's file, in the order in which they are listed. */
public record ReviewerRoles(List<Entry> entries) {
    public static final ReviewerRoles NONE = new ReviewerRoles(List.of());
    public static final ReviewerRoles COPILOT_ALONE =
            new ReviewerRoles(List.of(Entry.of(Reviewers.DEFAULT, ReviewerRole.REQUIRED)));

    /** One bot. Without a {@code profile}, only its threads can be read, and its name is its login. */
    public record Entry(
            String login, ReviewerRole role, @Nullable Reviewer profile) {
        public static Entry of(Reviewer reviewer, ReviewerRole role) {
            return new Entry(reviewer.botLogin(), role, reviewer);
        }

        public String name() {
            return profile == null ? login : profile.name();
        }

        public boolean isCopilot() {
            return Reviewers.DEFAULT.equals(profile);
        }

        /** Empty for Copilot, and for a bot without a profile. */
        public Optional<ReviewBot> bot() {
            return profile instanceof ReviewBot bot ? Optional.of(bot) : Optional.empty();
        }
    }

    /** A list that names a required reviewer replaces the default. Any other list changes only the bots that it names. */
    public ReviewerRoles over(ReviewerRoles defaults) {
        if (hasRequired()) {
            return this;
        }
        Stream<Entry> kept =
                defaults.entries.stream().filter(entry -> find(entry.login()).isEmpty());
        return entries.isEmpty()
                ? defaults
                : new ReviewerRoles(Stream.concat(kept, entries.stream()).toList());
    }

    public boolean hasRequired() {
        return entries.stream().anyMatch(entry -> entry.role() == ReviewerRole.REQUIRED);
    }

    public Optional<Entry> find(String login) {
        return entries.stream()
                .filter(entry -> entry.login().equalsIgnoreCase(login))
                .findFirst();
    }

    /** Empty for a bot that is not listed, whose threads are a person's to settle. */
    public Optional<ReviewerRole> roleOf(String login) {
        return find(login).map(Entry::role);
    }

    /** Somebody can request Copilot even if it is not listed, and its findings are then answered. */
    public ReviewerRole copilotRole() {
        return roleOf(Reviewers.DEFAULT.botLogin()).orElse(ReviewerRole.ANSWER);
    }

    /** The bots other than Copilot whose findings the loop answers. */
    public List<Entry> others() {
        return entries.stream()
                .filter(entry -> !entry.isCopilot() && entry.role() != ReviewerRole.IGNORE)
                .toList();
    }

    public boolean isCopilotAlone() {
        return others().isEmpty();
    }

    /** The required and optional reviewers other than Copilot. */
    public List<ReviewBot> awaitedBots() {
        return entries.stream()
                .filter(entry -> entry.role().isAwaited())
                .flatMap(entry -> entry.bot().stream())
                .toList();
    }

    public boolean ownsCheck(String name) {
        return entries.stream().flatMap(entry -> entry.bot().stream()).anyMatch(bot -> bot.ownsCheck(name));
    }
}
