package io.reviewloop.doctor;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Snapshot;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Mirrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Whether a loop could work on one pull request. Nothing is pushed or posted. */
public record PullRequestCheck(GitHubs githubs, Mirrors mirrors, Privacy privacy) {
    private static final String NAME = "pull request";
    private static final String PERMISSIONS = "permissions";

    /** Gives the pull request, if the token can see it. */
    public Optional<PullRequest> examine(String pasted, Consumer<Diagnosis> report) {
        try {
            PullRequestRef ref = PullRequestRef.parse(pasted, githubs.host().web());
            GitHub github = githubs.of(ref);
            Optional<PullRequest> found = github.find(ref);
            report.accept(found.map(this::admission)
                    .orElse(Diagnosis.failure(
                            NAME,
                            "The token sees no pull request %s.".formatted(ref),
                            "Check the number, and give the token access to %s.".formatted(ref.repository()))));
            found.ifPresent(pullRequest -> {
                report.accept(pushing(pullRequest));
                reading(github.snapshot(pullRequest.id())).forEach(report);
            });
            return found;
        } catch (Problem | GitHubException | GitException e) {
            report.accept(Diagnosis.failure(NAME, e));
            return Optional.empty();
        }
    }

    private Diagnosis admission(PullRequest pullRequest) {
        if (!pullRequest.isOpen()) {
            return Diagnosis.failure(
                    NAME, "%s is not open.".formatted(pullRequest.ref()), "Reopen it, or name another.");
        }
        return privacy.objection(pullRequest, Loop.Options.of(Mode.AUTO))
                .map(why -> Diagnosis.from(NAME, Diagnosis.Level.FAILURE, why))
                .orElse(Diagnosis.ok(NAME, "%s is open, and the token can read it.".formatted(pullRequest.ref())));
    }

    private Diagnosis pushing(PullRequest pullRequest) {
        PullRequest.Head head = pullRequest.head();
        if (head.repository() == null || (head.fork() && (!head.editable() || head.defaultBranch()))) {
            return Diagnosis.warning(
                    PERMISSIONS,
                    "The fork's branch is not ours to push to, so fixes could only be offered.",
                    "Ask its author to allow edits by maintainers, on a branch other than the fork's default.");
        }
        if (head.defaultBranch()) {
            return Diagnosis.failure(
                    PERMISSIONS,
                    "Its head is the default branch, where ReviewLoop never pushes.",
                    "Open the pull request from another branch.");
        }
        return mirrors.of(pullRequest.ref())
                .remote()
                .fork(head.repository())
                .objectionToPushing()
                .map(why -> Diagnosis.failure(
                        PERMISSIONS,
                        "git may not push to %s: %s".formatted(head.repository(), why),
                        "Give the token write access to the repository's Contents."))
                .orElse(Diagnosis.ok(
                        PERMISSIONS,
                        "git may push to %s. Branch rules, and the right to comment, show only on a real write."
                                .formatted(head.repository())));
    }

    private static List<Diagnosis> reading(Snapshot snapshot) {
        List<Diagnosis> found = new ArrayList<>();
        found.add(
                snapshot.checks().state() == Checks.State.UNKNOWN
                        ? Diagnosis.warning(
                                PERMISSIONS,
                                "The token may not read checks, so nobody is told if a push of ours breaks one.",
                                "Use a token with read access to Checks and Commit statuses, such as a classic one.")
                        : Diagnosis.ok(PERMISSIONS, "The token can read checks."));
        if (snapshot.ownDraftReview()) {
            found.add(Diagnosis.failure(
                    NAME,
                    "The token's account has a pending review on it, which would swallow every reply.",
                    "Submit or discard that review."));
        }
        return found;
    }
}
