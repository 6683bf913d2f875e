package io.reviewloop.live;

import io.reviewloop.sandbox.InlineComment;
import java.util.Map;

/** The set-up that differs between the sandbox and GitHub. A pull request is named by its node id. */
interface ContractTestTarget {
    String CHECK = "reviewloop-live";

    LiveSettings settings();

    /** Opens a pull request from a branch that has been pushed. */
    String openPullRequest(String branch, String base, String repositoryId);

    /** Submits a review, not by Copilot, with this one comment. */
    void submitReview(String pullRequest, InlineComment comment);

    /** The token's owner starts a review and does not submit it. */
    void startPendingReview(String pullRequest);

    void requestPerson(String pullRequest, String login);

    void requestTeam(String pullRequest, String slug);

    /** The files that a pull request must add for {@link #runCheck} to work. */
    Map<String, String> workflowFiles();

    /** Starts another run of the job {@link #CHECK} on the head. It ends with {@code SUCCESS} or {@code FAILURE}, as given. */
    void runCheck(String pullRequest, String conclusion);

    /** Tells the sandbox that a push was forced, which its git endpoint does not detect. */
    default void afterForcePush(String pullRequest, String commit) {}

    /** Tells the sandbox's Copilot to submit the requested review. On GitHub, Copilot finishes by itself. */
    default void letCopilotFinish(String pullRequest) {}

    /** Closes the pull requests and deletes the pending reviews, while their branches still exist. */
    void cleanUp();

    /** Stops the sandbox. */
    default void stop() {}
}
