package io.reviewloop.testing;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.BundledResources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Sample files and domain objects for tests. */
public final class SampleData {
    private SampleData() {}

    public static String reviewBody(String name) {
        return BundledResources.read("review-bodies/" + name);
    }

    /** Returns the lines "line 1" to "line N". */
    public static String numberedLines(int count) {
        return IntStream.rangeClosed(1, count).mapToObj("line %d\n"::formatted).collect(joining());
    }

    public static PullRequest pullRequest(String description, CommitId head) {
        return pullRequest(
                new PullRequestRef("harbour", "ferry", 1),
                "Title",
                description,
                new PullRequest.Head("harbour/ferry", "feature", head, false, true, false));
    }

    public static PullRequest pullRequest(PullRequestRef ref, String title, String description, PullRequest.Head head) {
        return new PullRequest(
                new NodeId("id"),
                ref,
                new NodeId("repository"),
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

    /**
     * Parses check runs, in the order in which they started, from text such as {@code build FAILED, CI:push:build
     * PASSED required}. The default workflow is CI, and the default event is pull_request.
     */
    public static List<CheckRun> checkRuns(String text) {
        List<CheckRun> runs = new ArrayList<>();
        for (String run : text == null ? new String[0] : text.split(", *", -1)) {
            String[] words = run.split(" ", -1);
            String[] name = (words[0].contains(":") ? words[0] : "CI:pull_request:" + words[0]).split(":", -1);
            runs.add(new CheckRun(
                    new Checks.Check(new NodeId("run " + runs.size()), name[2], Checks.State.valueOf(words[1])),
                    new CheckRun.Suite(
                            new NodeId(name[0] + name[1]),
                            name[0],
                            name[0].isEmpty() ? "" : name[1],
                            run.endsWith("running")),
                    Instant.EPOCH.plusSeconds(runs.size()),
                    0,
                    run.endsWith("required")));
        }
        return runs;
    }
}
