package io.reviewloop.loop;

import io.reviewloop.github.PullRequest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which code may go to any model. {@code embargoLabels} are words to look for in labels. */
public record PrivacyPolicy(boolean denyPrivateRepositories, List<String> embargoLabels) {
    /** How GitHub names the temporary private fork of a security advisory. */
    private static final Pattern ADVISORY_FORK = Pattern.compile("(?i).*-ghsa(-[a-z0-9]{4}){3}(-\\d+)?");

    /** Returns why this pull request may not be sent to a model, or empty if it may. */
    public Optional<Cause.HandOff> findViolation(PullRequest pullRequest, Loop.Options options) {
        if (denyPrivateRepositories && pullRequest.inPrivateRepository()) {
            return Optional.of(new Cause.PrivateRepository(pullRequest.ref().repository()));
        }
        if (options.allowConfidential()) {
            return Optional.empty();
        }
        if (Stream.of(pullRequest.ref().repository(), pullRequest.head().repository())
                .anyMatch(name -> name != null && ADVISORY_FORK.matcher(name).matches())) {
            return Optional.of(new Cause.Confidential(pullRequest.ref().toString(), null));
        }
        return pullRequest.labels().stream()
                .filter(label -> embargoLabels.stream()
                        .anyMatch(word -> label.toLowerCase(Locale.ROOT)
                                .contains(word.strip().toLowerCase(Locale.ROOT))))
                .findFirst()
                .map(label -> new Cause.Confidential(pullRequest.ref().toString(), label));
    }
}
