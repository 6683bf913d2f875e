package io.reviewloop.enrolment;

import io.reviewloop.github.PullRequest;
import java.util.List;

/** Ties a loop to the labels of the watch rule that started it. */
public record LabelBinding(String rule, List<String> labels) {
    public boolean isSatisfiedBy(PullRequest pullRequest) {
        return labels.stream().anyMatch(pullRequest::hasLabel);
    }
}
