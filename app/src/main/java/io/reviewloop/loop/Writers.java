package io.reviewloop.loop;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.model.PullRequestRef;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may tell the service what to do from a pull request. */
public final class Writers {
    private static final Logger log = LoggerFactory.getLogger(Writers.class);

    private Writers() {}

    public static boolean include(GitHub github, PullRequestRef ref, String person) {
        try {
            return person.equalsIgnoreCase(github.login()) || github.canPush(ref, person);
        } catch (GitHubException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            log.warn("{}: {} is passed over, as their access cannot be read. {}", ref, person, e.getMessage());
            return false;
        }
    }
}
