package io.reviewloop.doctor;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Prose;
import java.util.function.Consumer;

/** What the token is good for. Only queries are sent. */
record GitHubCheck(GitHub github) {
    /** False if GitHub does not take the token, and then nothing else can be asked. */
    boolean credential(Consumer<Diagnosis> report) {
        try {
            // An App's login is known without a call, so this is the one that tries its token.
            Diagnosis copilot = copilot();
            report.accept(Diagnosis.ok(
                    "credential",
                    "%s knows the token as %s.".formatted(github.host().web().getAuthority(), github.login())));
            report.accept(copilot);
            report.accept(github.budget()
                    .map(GitHubCheck::budget)
                    .orElse(Diagnosis.ok("budget", "This host states no rate limit.")));
            return true;
        } catch (GitHubException e) {
            report.accept(
                    e.kind() == GitHubException.Kind.RATE_LIMITED
                            ? Diagnosis.failure(
                                    "budget",
                                    String.valueOf(e.getMessage()),
                                    "Wait until then, or use another account's token.")
                            : Diagnosis.failure("credential", e));
            return false;
        }
    }

    private Diagnosis copilot() {
        return switch (github.wayToRequest()) {
            case DIRECT ->
                Diagnosis.ok(
                        "copilot",
                        "The host offers Copilot code review. Only a request, which is paid for, can show that this account may use it.");
            case AS_REVIEWER ->
                Diagnosis.warning(
                        "copilot",
                        "The host has only the older way to request a review, which takes no effort and may do nothing.",
                        "Check on GitHub that Copilot can be chosen as a reviewer.");
            case NONE ->
                Diagnosis.failure(
                        "copilot",
                        "The host offers no way to request a Copilot review.",
                        "Use a host that has Copilot, or register with --single-iteration to answer reviews that others request.");
        };
    }

    static Diagnosis budget(ApiBudget budget) {
        String left = "%d of %d points are left until %s."
                .formatted(budget.remaining(), budget.limit(), Prose.time(budget.resetAt()));
        return budget.remaining() * 10 >= budget.limit()
                ? Diagnosis.ok("budget", left)
                : Diagnosis.warning(
                        "budget",
                        left,
                        "All of an account's tokens share them: find what else spends them, or use another account's token.");
    }
}
