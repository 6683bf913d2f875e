package io.reviewloop.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which code may go to a model, and Copilot's reviewer is one. {@code embargoLabels} are words to look for in labels. */
public record Privacy(boolean denyPrivateRepositories, List<String> embargoLabels) {
    /** How GitHub names the temporary private fork of a security advisory. */
    private static final Pattern ADVISORY_FORK = Pattern.compile("(?i).*-ghsa(-[a-z0-9]{4}){3}(-\\d+)?");

    /** Why this one may not, with the remedy. */
    public Optional<String> objection(PullRequest pullRequest, Loop.Options options) {
        if (denyPrivateRepositories && pullRequest.inPrivateRepository()) {
            return Optional.of(
                    "%s is private, and reviewloop.privacy.private-repositories is deny, so none of its code goes to Copilot or another model. Only the service's operator can change that."
                            .formatted(pullRequest.ref().repository()));
        }
        return confidence(pullRequest)
                .filter(why -> !options.allowConfidential())
                .map(why ->
                        "%s %s, so none of it goes to Copilot or another model. If it may, register it with allowConfidential (reviewloop add --allow-confidential)."
                                .formatted(pullRequest.ref(), why));
    }

    private Optional<String> confidence(PullRequest pullRequest) {
        if (Stream.of(pullRequest.ref().repository(), pullRequest.head().repository())
                .anyMatch(name -> name != null && ADVISORY_FORK.matcher(name).matches())) {
            return Optional.of("belongs to a security advisory");
        }
        return pullRequest.labels().stream()
                .filter(label -> embargoLabels.stream()
                        .anyMatch(word -> label.toLowerCase(Locale.ROOT)
                                .contains(word.strip().toLowerCase(Locale.ROOT))))
                .findFirst()
                .map("has the label \"%s\""::formatted);
    }
}
