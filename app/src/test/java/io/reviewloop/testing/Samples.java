package io.reviewloop.testing;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.text.Resources;
import java.util.List;
import java.util.stream.IntStream;

/** Files that the tests read. */
public final class Samples {
    private Samples() {}

    public static String reviewBody(String name) {
        return Resources.read("review-bodies/" + name);
    }

    /** "line 1" to "line N". */
    public static String numberedLines(int count) {
        return IntStream.rangeClosed(1, count).mapToObj("line %d\n"::formatted).collect(joining());
    }

    public static PullRequest pullRequest(String description, String head) {
        return pullRequest(
                new PullRequestRef("harbour", "ferry", 1),
                "Title",
                description,
                new PullRequest.Head("harbour/ferry", "feature", head, false, true, false));
    }

    public static PullRequest pullRequest(PullRequestRef ref, String title, String description, PullRequest.Head head) {
        return new PullRequest(
                "id",
                ref,
                "repository",
                "url",
                title,
                "author",
                description,
                PullRequest.State.OPEN,
                false,
                false,
                List.of(),
                "main",
                head,
                new PullRequest.Merging(PullRequest.Mergeable.MERGEABLE, false, false));
    }
}
