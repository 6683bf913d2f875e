package io.reviewloop.scenarios;

import io.reviewloop.sandbox.FakePullRequest;
import java.util.Map;

/** Request bodies for {@link ScenarioTestBase#register(Map)}. */
final class Registrations {
    private Registrations() {}

    /** The loop answers the reviews that exist and requests none, which is enough for a test of one round. */
    static Map<String, Object> singleIteration(FakePullRequest pr) {
        return Map.of("pullRequest", pr.url(), "singleIteration", true);
    }
}
