package io.reviewloop.ui.doctor;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks whether a loop could work on one pull request. It pushes and posts nothing. */
public record PullRequestCheck(GitHubClientRegistry githubs, GitMirrorManager mirrors, PrivacyPolicy privacy) {
    private static final String NAME = "pull request";
    private static final String PERMISSIONS = "permissions";

    /** Reports the results, and returns the pull request's snapshot if the token can see it. */
    public Optional<Snapshot> run(String pullRequestText, Consumer<DoctorResult> report) {
        try {
            PullRequestRef ref =
                    PullRequestRef.parse(pullRequestText, githubs.host().web());
            GitHubClient github = githubs.clientFor(ref);
            Optional<PullRequest> found = github.find(ref);
            report.accept(found.map(this::checkEligibility)
                    .orElse(DoctorResult.failure(
                            NAME,
                            "The token sees no pull request %s.".formatted(ref),
                            "Check the number, and give the token access to %s.".formatted(ref.repository()))));
            return found.map(pullRequest -> {
                report.accept(checkPushAccess(pullRequest));
                Snapshot snapshot = github.snapshot(pullRequest.id());
                checkReadAccess(snapshot).forEach(report);
                return snapshot;
            });
        } catch (Problem | GitHubException | GitException e) {
            report.accept(DoctorResult.failure(NAME, e));
            return Optional.empty();
        }
    }

    private DoctorResult checkEligibility(PullRequest pullRequest) {
        if (!pullRequest.isOpen()) {
            return DoctorResult.failure(
                    NAME, "%s is not open.".formatted(pullRequest.ref()), "Reopen it, or name another.");
        }
        return privacy.findViolation(pullRequest, Loop.Options.of(Mode.AUTO))
                .map(CauseText::forOperator)
                .map(reason -> DoctorResult.from(NAME, DoctorResult.Level.FAILURE, reason))
                .orElse(DoctorResult.ok(NAME, "%s is open, and the token can read it.".formatted(pullRequest.ref())));
    }

    private DoctorResult checkPushAccess(PullRequest pullRequest) {
        PullRequest.Head head = pullRequest.head();
        if (head.repository() == null || (head.fork() && (!head.editable() || head.defaultBranch()))) {
            return DoctorResult.warning(
                    PERMISSIONS,
                    "ReviewLoop may not push to the fork's branch, so fixes could only be offered.",
                    "Ask its author to allow edits by maintainers, on a branch other than the fork's default.");
        }
        if (head.defaultBranch()) {
            return DoctorResult.failure(
                    PERMISSIONS,
                    "Its head is the default branch, where ReviewLoop never pushes.",
                    "Open the pull request from another branch.");
        }
        return mirrors.of(pullRequest.ref())
                .remote()
                .fork(head.repository())
                .checkPushAccess()
                .map(reason -> DoctorResult.failure(
                        PERMISSIONS,
                        "git may not push to %s: %s".formatted(head.repository(), reason),
                        "Give the token write access to the repository's Contents."))
                .orElse(DoctorResult.ok(
                        PERMISSIONS,
                        "git may push to %s. Branch rules, and the right to comment, show only on a real write."
                                .formatted(head.repository())));
    }

    private static List<DoctorResult> checkReadAccess(Snapshot snapshot) {
        List<DoctorResult> found = new ArrayList<>();
        found.add(
                snapshot.checks().state() == Checks.State.UNKNOWN
                        ? DoctorResult.warning(
                                PERMISSIONS,
                                "The token may not read checks, so nobody is told if ReviewLoop's push breaks one.",
                                "Use a token with read access to Checks and Commit statuses, such as a classic one.")
                        : DoctorResult.ok(PERMISSIONS, "The token can read checks."));
        if (snapshot.ownDraftReview()) {
            found.add(DoctorResult.failure(
                    NAME,
                    "The token's account has a pending review on it, which would hide every reply.",
                    "Submit or discard that review."));
        }
        return found;
    }
}
