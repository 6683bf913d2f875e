package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Creates a commit status, within GitHub's limits. Other calls about a repository go to {@code fallback}. */
public record CommitStatusEndpoint(
        SandboxState sandboxState,
        SandboxAuthenticator sandboxAuthenticator,
        FaultInjector faults,
        HttpHandler fallback)
        implements HttpHandler {
    /**
     * The name under which {@link FaultInjector} injects faults into this call. With every fault except
     * {@code FORBIDDEN} and {@code BAD_GATEWAY}, the status is created but the response is lost.
     */
    public static final String CALL = "createStatus";

    private static final Pattern ROUTE = Pattern.compile("/api/v3/repos/([^/]+/[^/]+)/statuses/([0-9a-f]{40})");
    private static final int MAX_DESCRIPTION_LENGTH = 140;
    private static final int MAX_PER_COMMIT_AND_CONTEXT = 1000;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        if (!route.matches() || !exchange.getRequestMethod().equals("POST")) {
            fallback.handle(exchange);
            return;
        }
        SandboxCaller caller = sandboxAuthenticator.authenticate(exchange).orElse(null);
        FakeRepository repository = sandboxState.repository(route.group(1)).orElse(null);
        FaultInjector.Fault fault = faults.next(CALL);
        if (caller == null) {
            HttpExchanges.sendError(exchange, 401, "Bad credentials");
        } else if (repository == null || !caller.canSee(repository) || repository.isFork()) {
            HttpExchanges.sendError(exchange, 404, "Not Found");
        } else if (fault == FaultInjector.Fault.FORBIDDEN || !caller.hasPermission("statuses", "write")) {
            HttpExchanges.sendError(exchange, 403, "Resource not accessible by integration");
        } else if (fault == FaultInjector.Fault.BAD_GATEWAY) {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        } else {
            create(exchange, repository, route.group(2), fault != null);
        }
    }

    private void create(HttpExchange exchange, FakeRepository repository, String commit, boolean loseResponse)
            throws IOException {
        JsonNode body = HttpExchanges.JSON.readTree(exchange.getRequestBody().readAllBytes());
        var status = new FakeRepository.PostedStatus(
                commit,
                body.path("context").asString("default").toLowerCase(Locale.ROOT),
                body.path("state").asString(""),
                body.path("description").asString(""),
                body.path("target_url").asString(""));
        Optional<String> error = findError(repository, status);
        if (error.isPresent()) {
            HttpExchanges.sendJson(
                    exchange,
                    422,
                    Map.of("message", "Validation Failed", "errors", List.of(Map.of("message", error.get()))));
            return;
        }
        repository.post(status);
        if (loseResponse) {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        } else {
            HttpExchanges.sendJson(exchange, 201, Map.of("state", status.state(), "context", status.context()));
        }
    }

    private static Optional<String> findError(FakeRepository repository, FakeRepository.PostedStatus status) {
        if (!List.of("error", "failure", "pending", "success").contains(status.state())) {
            return Optional.of("state is not included in the list");
        }
        if (status.description().length() > MAX_DESCRIPTION_LENGTH) {
            return Optional.of("description is too long (maximum is 140 characters)");
        }
        if (status.description().codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
            return Optional.of("description doesn't accept 4-byte Unicode");
        }
        if (!status.link().matches("(https?://.+)?")) {
            return Optional.of("target_url must use http(s) scheme");
        }
        if (!repository.hasHadHead(status.commit())) {
            return Optional.of("No commit found for SHA: " + status.commit());
        }
        long earlier = repository.postedStatuses(status.commit()).stream()
                .filter(other -> other.context().equals(status.context()))
                .count();
        return earlier < MAX_PER_COMMIT_AND_CONTEXT
                ? Optional.empty()
                : Optional.of("This SHA and context has reached the maximum number of statuses.");
    }
}
