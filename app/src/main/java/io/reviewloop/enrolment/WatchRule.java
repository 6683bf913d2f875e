package io.reviewloop.enrolment;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * Selects pull requests of owner/name or owner/* that get a loop automatically. An empty list imposes no condition.
 * With {@code strangers}, a public repository's qualify even if neither author nor labeller has write access. The rule
 * reaches {@code lookBack} into the past from the time that it first took effect.
 */
public record WatchRule(
        String name,
        String repository,
        List<String> labels,
        List<String> authors,
        boolean strangers,
        Duration lookBack,
        Loop.Options options) {

    /** {@code since} is the look-back's start or the last restore. Changes before {@code searchFrom} are known. */
    public record Active(WatchRule rule, Instant since, Instant searchFrom) {}

    public String owner() {
        return repository.substring(0, repository.indexOf('/')).toLowerCase(Locale.ROOT);
    }

    public boolean coversWholeOwner() {
        return repository.endsWith("/*");
    }

    public boolean covers(PullRequestRef ref) {
        return repository.equalsIgnoreCase(coversWholeOwner() ? ref.owner() + "/*" : ref.repository());
    }

    /** Identifies what the rule matches. If this changes, the rule counts as new, and ignores past events. */
    public String scope() {
        return "%s %s %s %s %s %s".formatted(name, repository, labels, authors, strangers, lookBack);
    }
}
