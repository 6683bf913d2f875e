package io.reviewloop.review.copilot;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GitHub Copilot code review. */
public record CopilotReviewer() implements Reviewer {
    /** The bot's login, which is also the name of its check run. */
    private static final String LOGIN = "copilot-pull-request-reviewer";

    private static final RequestMethod OWN_MUTATION = new RequestMethod.OwnMutation(
            "requestCopilotCodeReview",
            "copilot/request-review",
            Map.of("REQUEST_CONFLICT", Outcome.BY_OTHERS, "NO_QUOTA_REMAINING", Outcome.NO_QUOTA),
            Map.of(
                    "ACTOR_INELIGIBLE",
                            "The token's account may not request Copilot reviews: give it a Copilot licence, or use another token. For a GitHub App, check that the organisation allows paid usage and reviews without a licence.",
                    "REPOSITORY_INELIGIBLE",
                            "Copilot code review is not available in this repository: have an administrator enable it.",
                    "APP_NOT_INSTALLED",
                            "Copilot's reviewer app is not installed here: have an administrator enable Copilot code review.",
                    "LICENSED_ORGANIZATION_UNAVAILABLE",
                            "The organisation that licenses Copilot for this account is unavailable: ask its administrator."));

    @Override
    public String name() {
        return "Copilot";
    }

    @Override
    public String key() {
        return "copilot";
    }

    @Override
    public String coAuthor() {
        return "Copilot <175728472+Copilot@users.noreply.github.com>";
    }

    @Override
    public String botLogin() {
        return LOGIN;
    }

    @Override
    public Optional<SchemaFields> schemaFields() {
        return Optional.of(
                new SchemaFields("isCopilotCodeReview", "copilotCodeReviewEffort", "copilotCodeReviewSeverity"));
    }

    @Override
    public Map<String, Severity> threadSeverities(String reviewBody) {
        return SeverityParser.ofThreads(reviewBody);
    }

    @Override
    public boolean ownsCheck(String name) {
        return name.equals(LOGIN);
    }

    @Override
    public List<RequestMethod> requestMethods() {
        return List.of(OWN_MUTATION, new RequestMethod.AddAsReviewer());
    }

    @Override
    public boolean isReviewing(Set<String> requestedBots, List<String> runningChecks) {
        return requestedBots.contains(LOGIN);
    }

    @Override
    public ReviewReport read(String body) {
        return ReviewBodyParser.read(body);
    }

    /** GitHub's API does not report the cost, so these are its published means. Its default effort is balanced. */
    @Override
    public double priceOf(@Nullable String effort) {
        return switch (requireNonNullElse(effort, "BALANCED")) {
            case "LITE" -> 0.25;
            case "MAX" -> 10;
            default -> 1.5;
        };
    }
}
