package io.reviewloop.loop.repository;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who may give the service instructions from a pull request. */
public final class WriteAccessCheck {
    private static final Logger log = LoggerFactory.getLogger(WriteAccessCheck.class);

    private WriteAccessCheck() {}

    public static boolean hasWriteAccess(GitHubClient github, PullRequestRef ref, String person) {
        try {
            return person.equalsIgnoreCase(github.login()) || github.canPush(ref, person);
        } catch (GitHubException e) {
            if (!e.isRejection()) {
                throw e;
            }
            log.warn("{}: {} is passed over, as their access cannot be read. {}", ref, person, e.getMessage());
            return false;
        }
    }
}
