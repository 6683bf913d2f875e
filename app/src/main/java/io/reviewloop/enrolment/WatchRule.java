package io.reviewloop.enrolment;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * Selects pull requests that get a loop automatically, without registration. An empty list imposes no condition.
 *
 * @param repository {@code owner/name} or {@code owner/*}
 * @param strangers whether a public repository's pull requests qualify even if neither the author nor the labeller has
 *     write access
 * @param lookBack how far back the rule reaches from the time that it first took effect
 */
public record WatchRule(
        String name,
        String repository,
        List<String> labels,
        List<String> authors,
        boolean strangers,
        Duration lookBack,
        Loop.Options options) {

    /**
     * A watch rule that is in effect, with its search progress.
     *
     * @param since events before this time are ignored: the start of the look-back, or the last restore
     * @param searchFrom changes before this time have already been searched
     */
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
