package io.reviewloop.model;

import java.util.List;

/** Ties a loop to the labels of the rule that started it. */
public record Leash(String rule, List<String> labels) {
    public boolean holds(PullRequest pullRequest) {
        return labels.stream().anyMatch(pullRequest::hasLabel);
    }
}
