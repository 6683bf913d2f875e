package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Re-runs a job of GitHub Actions. Other calls about a repository go to {@code others}. */
public record JobRerunEndpoint(World world, Callers callers, Faults faults, HttpHandler others) implements HttpHandler {
    /** The name of its call, for {@link Faults}. Every fault but {@code FORBIDDEN} loses the answer after the effect. */
    public static final String CALL = "rerunJob";

    private static final Pattern ROUTE = Pattern.compile("/api/v3/repos/[^/]+/[^/]+/actions/jobs/(\\d+)/rerun");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        if (!route.matches() || !exchange.getRequestMethod().equals("POST")) {
            others.handle(exchange);
            return;
        }
        Caller caller = callers.of(exchange).orElse(null);
        FakeChecks.Run job =
                world.node("CR_" + route.group(1), FakeChecks.Run.class).orElse(null);
        Faults.Fault fault = faults.next(CALL);
        if (caller == null) {
            Exchanges.refuse(exchange, 401, "Bad credentials");
        } else if (job == null || !caller.sees(job.repository())) {
            Exchanges.refuse(exchange, 404, "Not Found");
        } else if (fault == Faults.Fault.FORBIDDEN || !caller.may("actions", "write")) {
            Exchanges.refuse(exchange, 403, "Resource not accessible by integration");
        } else if (!job.pullRequest().checks().rerun(job)) {
            Exchanges.refuse(exchange, 403, "The workflow run containing this job is already running");
        } else if (fault != null) {
            Exchanges.page(exchange, 502, "Bad Gateway");
        } else {
            Exchanges.send(exchange, 201, "application/json", new byte[0]);
        }
    }
}
