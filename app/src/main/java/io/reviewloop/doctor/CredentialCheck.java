package io.reviewloop.doctor;

import io.reviewloop.github.AgentTasks;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.Diagnosis;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tries the App and the token, whichever there are. {@code needsUser} is for a worker that an App cannot start. */
public record CredentialCheck(GitHubs githubs, Credential credential, boolean needsUser) {
    /** Says whether any of them works. */
    public boolean examine(Consumer<Diagnosis> report) {
        List<GitHub> toTry = new ArrayList<>();
        if (githubs.hasApp()) {
            // One installation shows that the App gets tokens.
            new AppCheck(githubs)
                    .examine(report).stream().findFirst().ifPresent(first -> toTry.add(githubs.of(first.owner())));
        }
        if (!githubs.hasApp() || credential.isPresent()) {
            toTry.add(githubs.byToken());
        } else if (needsUser) {
            report.accept(Diagnosis.from(
                    "credential", Diagnosis.Level.FAILURE, AgentTasks.NEEDS_A_USER + " " + credential.missing()));
        }
        boolean anyWorks = false;
        for (GitHub github : toTry) {
            anyWorks |= new GitHubCheck(github).credential(report);
        }
        return anyWorks;
    }
}
