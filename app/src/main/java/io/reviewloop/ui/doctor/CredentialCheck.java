package io.reviewloop.ui.doctor;

import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.review.ReviewerRoles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks the App and the token, where configured. {@code needsUserToken}: the worker cannot use an App's token. */
public record CredentialCheck(
        GitHubClientRegistry githubs,
        UserCredential credential,
        boolean needsUserToken,
        boolean publishesCommitStatus,
        ReviewerRoles reviewers) {
    /** Reports the results, and returns whether any credential works. */
    public boolean run(Consumer<DoctorResult> report) {
        List<GitHubClient> clients = new ArrayList<>();
        if (githubs.hasApp()) {
            // One installation is enough to show that the App can get tokens.
            new GitHubAppCheck(githubs, publishesCommitStatus)
                    .run(report).stream().findFirst().ifPresent(first -> clients.add(githubs.clientFor(first.owner())));
        }
        if (!githubs.hasApp() || credential.isPresent()) {
            clients.add(githubs.userTokenClient());
            if (publishesCommitStatus) {
                report.accept(
                        DoctorResult.ok(
                                "status",
                                "The commit status is on. Only a write can show that the token may set it: a classic token needs the scope repo, and a fine-grained one write access to Commit statuses."));
            }
        } else if (needsUserToken) {
            report.accept(DoctorResult.from(
                    "credential",
                    DoctorResult.Level.FAILURE,
                    AgentTaskClient.USER_TOKEN_REQUIRED + " " + credential.missingMessage()));
        }
        boolean anyWorks = false;
        for (GitHubClient github : clients) {
            anyWorks |= new GitHubAccessCheck(github, reviewers).checkCredential(report);
        }
        return anyWorks;
    }
}
