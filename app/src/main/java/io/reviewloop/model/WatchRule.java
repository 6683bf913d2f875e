package io.reviewloop.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * Which pull requests get a loop with nobody registering them. An empty list asks for nothing.
 *
 * @param repository {@code owner/name} or {@code owner/*}
 * @param strangers whether a public repository's pull requests need nobody with write access behind them
 * @param lookBack how far before its first day the rule reaches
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
     * A rule, and how far it has got.
     *
     * @param since what happened before this is left alone: the start of its look-back, or the last restore
     * @param searchFrom whatever changed before this has been looked at
     */
    public record InForce(WatchRule rule, Instant since, Instant searchFrom) {}

    public String owner() {
        return repository.substring(0, repository.indexOf('/')).toLowerCase(Locale.ROOT);
    }

    public boolean coversWholeOwner() {
        return repository.endsWith("/*");
    }

    public boolean covers(PullRequestRef ref) {
        return repository.equalsIgnoreCase(coversWholeOwner() ? ref.owner() + "/*" : ref.repository());
    }

    /** All that decides what it matches. If any of it changes, the rule is a new one, which leaves the past alone. */
    public String scope() {
        return "%s %s %s %s %s %s".formatted(name, repository, labels, authors, strangers, lookBack);
    }
}
