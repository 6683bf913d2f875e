package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Re-runs a GitHub Actions job. Other calls about a repository go to {@code fallback}. */
public record JobRerunEndpoint(
        SandboxState sandboxState,
        SandboxAuthenticator sandboxAuthenticator,
        FaultInjector faults,
        HttpHandler fallback)
        implements HttpHandler {
    /**
     * The name under which {@link FaultInjector} injects faults into this call. With every fault except
     * {@code FORBIDDEN}, the job is re-run but the response is lost.
     */
    public static final String CALL = "rerunJob";

    private static final Pattern ROUTE = Pattern.compile("/api/v3/repos/[^/]+/[^/]+/actions/jobs/(\\d+)/rerun");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        if (!route.matches() || !exchange.getRequestMethod().equals("POST")) {
            fallback.handle(exchange);
            return;
        }
        SandboxCaller caller = sandboxAuthenticator.authenticate(exchange).orElse(null);
        FakeChecks.Run job =
                sandboxState.node("CR_" + route.group(1), FakeChecks.Run.class).orElse(null);
        FaultInjector.Fault fault = faults.next(CALL);
        if (caller == null) {
            HttpExchanges.sendError(exchange, 401, "Bad credentials");
        } else if (job == null || !caller.canSee(job.repository())) {
            HttpExchanges.sendError(exchange, 404, "Not Found");
        } else if (fault == FaultInjector.Fault.FORBIDDEN || !caller.hasPermission("actions", "write")) {
            HttpExchanges.sendError(exchange, 403, "Resource not accessible by integration");
        } else if (!job.pullRequest().checks().rerun(job)) {
            HttpExchanges.sendError(exchange, 403, "The workflow run containing this job is already running");
        } else if (fault != null) {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        } else {
            HttpExchanges.send(exchange, 201, "application/json", new byte[0]);
        }
    }
}
