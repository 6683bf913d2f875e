package io.reviewloop.enrolment;

import java.util.List;

/** The watch rules of the service's settings. */
public record WatchRuleList(List<WatchRule> rules) {}
