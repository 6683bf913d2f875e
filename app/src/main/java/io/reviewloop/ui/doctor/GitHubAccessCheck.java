package io.reviewloop.ui.doctor;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.ReviewerRoles;
import java.util.Locale;
import java.util.function.Consumer;

/** Checks that GitHub accepts a token, can request the reviewer's reviews, and has quota left. It sends only queries. */
record GitHubAccessCheck(GitHubClient github, ReviewerRoles reviewers) {
    /** Returns false if GitHub rejects the token, in which case nothing else can be checked. */
    boolean checkCredential(Consumer<DoctorResult> report) {
        try {
            // Make this call first, to test the token: an App's login is known without calling GitHub.
            DoctorResult reviewer = checkReviewer();
            report.accept(DoctorResult.ok(
                    "credential",
                    "%s knows the token as %s.".formatted(github.host().web().getAuthority(), github.login())));
            report.accept(reviewer);
            report.accept(github.rateLimit()
                    .currentQuota()
                    .map(GitHubAccessCheck::rateLimit)
                    .orElse(DoctorResult.ok("budget", "This host states no rate limit.")));
            return true;
        } catch (GitHubException e) {
            report.accept(
                    e.kind() == GitHubException.Kind.RATE_LIMITED
                            ? DoctorResult.failure(
                                    "budget",
                                    String.valueOf(e.getMessage()),
                                    "Wait until then, or use another account's token.")
                            : DoctorResult.failure("credential", e));
            return false;
        }
    }

    private DoctorResult checkReviewer() {
        String reviewer = github.reviewer().name();
        String check = reviewer.toLowerCase(Locale.ROOT);
        RequestMethod method = github.requestMethod().orElse(null);
        if (!reviewers.copilotRole().isAwaited()) {
            return DoctorResult.ok(
                    check, "%s is requested only where a repository's file lists it.".formatted(reviewer));
        }
        if (method == null) {
            return DoctorResult.failure(
                    check,
                    "The host offers no way to request a %s review.".formatted(reviewer),
                    "Use a host that has %s, require another bot in reviewloop.reviewers, or register with --single-iteration to answer reviews that others request."
                            .formatted(reviewer));
        }
        return method instanceof RequestMethod.OwnMutation
                ? DoctorResult.ok(
                        check,
                        "The host offers %s code review. Only a request, which is paid for, can show that this account may use it."
                                .formatted(reviewer))
                : DoctorResult.warning(
                        check,
                        "The host has only the older way to request a review, which has no effort setting and may do nothing.",
                        "Check on GitHub that %s can be chosen as a reviewer.".formatted(reviewer));
    }

    static DoctorResult rateLimit(ApiQuota budget) {
        String left = "%d of %d points are left until %s."
                .formatted(budget.remaining(), budget.limit(), TextFormat.time(budget.resetAt()));
        return budget.remaining() * 10 >= budget.limit()
                ? DoctorResult.ok("budget", left)
                : DoctorResult.warning(
                        "budget",
                        left,
                        "All of an account's tokens share them: find what else spends them, or use another account's token.");
    }
}
