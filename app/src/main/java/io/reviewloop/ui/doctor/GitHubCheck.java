package io.reviewloop.ui.doctor;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.platform.Diagnosis;
import io.reviewloop.platform.messages.TextFormat;
import java.util.function.Consumer;

/** Checks that GitHub accepts a token, offers Copilot reviews, and has quota left. It sends only queries. */
record GitHubCheck(GitHubClient github) {
    /** Returns false if GitHub rejects the token, in which case nothing else can be checked. */
    boolean checkCredential(Consumer<Diagnosis> report) {
        try {
            // Make this call first, to test the token: an App's login is known without calling GitHub.
            Diagnosis copilot = copilot();
            report.accept(Diagnosis.ok(
                    "credential",
                    "%s knows the token as %s.".formatted(github.host().web().getAuthority(), github.login())));
            report.accept(copilot);
            report.accept(github.budget()
                    .map(GitHubCheck::rateLimit)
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
        return switch (github.reviewRequestMethod()) {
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

    static Diagnosis rateLimit(ApiQuota budget) {
        String left = "%d of %d points are left until %s."
                .formatted(budget.remaining(), budget.limit(), TextFormat.time(budget.resetAt()));
        return budget.remaining() * 10 >= budget.limit()
                ? Diagnosis.ok("budget", left)
                : Diagnosis.warning(
                        "budget",
                        left,
                        "All of an account's tokens share them: find what else spends them, or use another account's token.");
    }
}
