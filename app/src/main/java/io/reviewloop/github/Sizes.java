package io.reviewloop.github;

import io.reviewloop.model.Problem;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The largest pull request that ReviewLoop takes. One answer tells, before any paging or fetching. */
final class Sizes {
    private record Limit(String pointer, long most, String what, String remedy) {}

    private static final int PAGE = 100;
    private static final String FRESH = "Open a new pull request from its branch, and register that.";
    private static final List<Limit> LIMITS = List.of(
            new Limit("/allThreads/totalCount", 5_000, "review threads", FRESH),
            // Each reply makes an empty review.
            new Limit("/allReviews/totalCount", 15_000, "reviews", FRESH),
            new Limit("/allComments/totalCount", 5_000, "comments", FRESH),
            new Limit(
                    "/repository/diskUsage",
                    10_000_000,
                    "kB in its repository",
                    "Each node would have to keep a copy of that history; make it smaller."));

    private Sizes() {}

    /** What a snapshot costs: a point, and one for each further page. */
    static int points(JsonNode pullRequest) {
        return 1
                + Stream.of("allThreads", "allReviews", "allComments")
                        .mapToInt(connection -> furtherPages(pullRequest.path(connection)))
                        .sum();
    }

    private static int furtherPages(JsonNode connection) {
        return Math.max(0, connection.path("totalCount").asInt(0) - 1) / PAGE;
    }

    static void check(JsonNode pullRequest) {
        for (Limit limit : LIMITS) {
            long size = pullRequest.at(limit.pointer()).asLong(0);
            if (size > limit.most() && pullRequest.path("state").asString().equals("OPEN")) {
                throw new Problem(
                        Problem.Kind.REFUSED,
                        String.format(
                                Locale.ROOT,
                                "The pull request has %,d %s, and ReviewLoop takes at most %,d. %s",
                                size,
                                limit.what(),
                                limit.most(),
                                limit.remedy()));
            }
        }
    }
}
