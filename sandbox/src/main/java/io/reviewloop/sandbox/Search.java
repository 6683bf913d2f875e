package io.reviewloop.sandbox;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one search that ReviewLoop makes.  */
final class Search {
    private static final Pattern QUERY =
            Pattern.compile("is:pr is:open (?:user:(\\S+)|repo:(\\S+)) updated:>=(\\S+) sort:updated-asc");
    private static final int MOST_RESULTS = 1000;

    private final World world;
    private volatile Duration lag = Duration.ZERO;

    Search(World world) {
        this.world = world;
    }

    void lagBy(Duration time) {
        lag = time;
    }

    List<FakePullRequest> run(String query) {
        Matcher parts = QUERY.matcher(query);
        if (!parts.matches()) {
            throw new ApiError("UNPROCESSABLE", "The sandbox cannot search for " + query);
        }
        Instant since = Instant.parse(parts.group(3));
        return world.all(FakePullRequest.class).stream()
                .filter(pullRequest -> pullRequest.state().equals("OPEN")
                        && !pullRequest.updatedAt().isBefore(since)
                        && !pullRequest.updatedAt().plus(lag).isAfter(world.now()))
                .filter(pullRequest -> {
                    String name = pullRequest.repository().name();
                    return name.equalsIgnoreCase(parts.group(2))
                            || name.replaceFirst("/.*", "").equalsIgnoreCase(parts.group(1));
                })
                .sorted(Comparator.comparing(FakePullRequest::updatedAt).thenComparing(FakePullRequest::id))
                .limit(MOST_RESULTS)
                .toList();
    }
}
