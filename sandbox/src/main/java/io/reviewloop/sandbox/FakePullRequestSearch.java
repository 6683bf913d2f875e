package io.reviewloop.sandbox;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements the only search query that ReviewLoop makes. */
final class FakePullRequestSearch {
    private static final Pattern QUERY =
            Pattern.compile("is:pr is:open (?:user:(\\S+)|repo:(\\S+)) updated:>=(\\S+) sort:updated-asc");
    private static final int MAX_RESULTS = 1000;

    private final SandboxState sandboxState;
    private volatile Duration lag = Duration.ZERO;

    FakePullRequestSearch(SandboxState sandboxState) {
        this.sandboxState = sandboxState;
    }

    void setLag(Duration time) {
        lag = time;
    }

    List<FakePullRequest> run(String query) {
        Matcher parts = QUERY.matcher(query);
        if (!parts.matches()) {
            throw new FakeGraphQlException("UNPROCESSABLE", "The sandbox cannot search for " + query);
        }
        Instant since = Instant.parse(parts.group(3));
        return sandboxState.all(FakePullRequest.class).stream()
                .filter(pullRequest -> pullRequest.state().equals("OPEN")
                        && !pullRequest.updatedAt().isBefore(since)
                        && !pullRequest.updatedAt().plus(lag).isAfter(sandboxState.now()))
                .filter(pullRequest -> {
                    String name = pullRequest.repository().name();
                    return name.equalsIgnoreCase(parts.group(2))
                            || name.replaceFirst("/.*", "").equalsIgnoreCase(parts.group(1));
                })
                .sorted(Comparator.comparing(FakePullRequest::updatedAt).thenComparing(FakePullRequest::id))
                .limit(MAX_RESULTS)
                .toList();
    }
}
