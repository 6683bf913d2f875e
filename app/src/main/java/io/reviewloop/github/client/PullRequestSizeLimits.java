package io.reviewloop.github.client;

import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Limits the size of pull requests. The first response is enough to check them, before any paging or git fetch. */
final class PullRequestSizeLimits {
    private record Limit(String pointer, long maximum, String unit, String remedy) {}

    private static final int PAGE_SIZE = 100;
    private static final String NEW_PULL_REQUEST_REMEDY = "Open a new pull request from its branch, and register that.";
    private static final List<Limit> LIMITS = List.of(
            new Limit("/allThreads/totalCount", 5_000, "review threads", NEW_PULL_REQUEST_REMEDY),
            // This limit is higher because each reply creates an empty review.
            new Limit("/allReviews/totalCount", 15_000, "reviews", NEW_PULL_REQUEST_REMEDY),
            new Limit("/allComments/totalCount", 5_000, "comments", NEW_PULL_REQUEST_REMEDY),
            new Limit(
                    "/repository/diskUsage",
                    10_000_000,
                    "kB in its repository",
                    "Every node keeps a copy of the repository, so make it smaller."));

    private PullRequestSizeLimits() {}

    /** Returns the cost of a snapshot in points: one, plus one for each extra page. */
    static int snapshotCost(JsonNode pullRequest) {
        int points = 1;
        for (String name : List.of("allThreads", "allReviews", "allComments")) {
            int count = pullRequest.path(name).path("totalCount").asInt(0);
            points += Math.max(0, count - 1) / PAGE_SIZE;
        }
        return points;
    }

    static void check(JsonNode pullRequest) {
        for (Limit limit : LIMITS) {
            long size = pullRequest.at(limit.pointer()).asLong(0);
            if (size > limit.maximum() && pullRequest.path("state").asString().equals("OPEN")) {
                String format = "The pull request has %,d %s, and ReviewLoop accepts at most %,d. %s";
                String message =
                        String.format(Locale.ROOT, format, size, limit.unit(), limit.maximum(), limit.remedy());
                throw new Problem(Problem.Kind.REFUSED, message);
            }
        }
    }
}
