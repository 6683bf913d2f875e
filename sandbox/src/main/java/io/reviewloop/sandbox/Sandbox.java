package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** A fake GitHub: its APIs and git hosting, with a scripted Copilot and a scripted worker. */
public final class Sandbox implements AutoCloseable {
    public static final String TOKEN = "sandbox-token";

    /** An older host has neither {@code requestCopilotCodeReview} nor Copilot's fields. */
    public enum Schema {
        CURRENT,
        OLDER
    }

    private final HttpServer server;
    private final ExecutorService handlers = Executors.newCachedThreadPool();
    private final SandboxState sandboxState;
    private final FaultInjector faults = new FaultInjector();
    private final LatencyFilter latency = new LatencyFilter();
    private final FakeRateLimit rateLimit;
    private final FakeApp app;
    private final CodingAgentEndpoint agents;

    private Sandbox(Path folder, Clock clock, Schema schema) throws IOException {
        // Otherwise each small response waits 40 ms for a TCP acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        sandboxState = new SandboxState(
                "http://127.0.0.1:" + server.getAddress().getPort(), Files.createDirectories(folder), clock);
        rateLimit = new FakeRateLimit(clock);
        app = new FakeApp(clock);
        var sandboxAuthenticator = new SandboxAuthenticator(rateLimit, app);
        agents = new CodingAgentEndpoint(sandboxState, sandboxAuthenticator, faults);
        var jobLogs = new JobLogEndpoint(sandboxState, sandboxAuthenticator, faults);
        var signIn = new OAuthSignInEndpoint(sandboxState, sandboxAuthenticator);
        Map.of(
                        "app/",
                        new AppInstallationsEndpoint(sandboxState, app, faults),
                        "agents",
                        agents,
                        "repos",
                        new CommitStatusEndpoint(
                                sandboxState,
                                sandboxAuthenticator,
                                faults,
                                new JobRerunEndpoint(sandboxState, sandboxAuthenticator, faults, jobLogs)),
                        "user",
                        signIn,
                        "orgs",
                        signIn)
                .forEach((path, endpoint) ->
                        serveWithLatency("/api/v3/" + path, new RestRequestFilter(sandboxAuthenticator, endpoint)));
        serveWithLatency(
                "/api/graphql",
                new FakeGraphQlEndpoint(
                        sandboxState, QueryResolver.schema(sandboxState, schema), sandboxAuthenticator, faults));
        serveWithLatency("/login/oauth", signIn);
        serveWithLatency("/_logs", jobLogs);
        server.createContext("/_worker", new ScriptedWorkerEndpoint(sandboxState));
        server.createContext("/_hook", exchange -> HttpExchanges.send(exchange, 204, "text/plain", new byte[0]));
        serveWithLatency("/", new GitHttpEndpoint(sandboxState, sandboxAuthenticator, faults));
        server.setExecutor(handlers);
        server.start();
    }

    private void serveWithLatency(String path, HttpHandler handler) {
        server.createContext(path, handler).getFilters().add(latency);
    }

    public static Sandbox start(Path folder, Clock clock, Schema schema) throws IOException {
        return new Sandbox(folder, clock, schema);
    }

    /** The value for {@code reviewloop.github.url}. */
    public String url() {
        return sandboxState.url();
    }

    /** A URL that accepts any notification and discards it. */
    public String hookUrl() {
        return sandboxState.url() + "/_hook";
    }

    /** The value for {@code reviewloop.worker.command}. It hands each task to its pull request's {@link ScriptedWorker}. */
    public List<String> workerCommand() throws IOException {
        return ScriptedWorkerEndpoint.relayCommand(sandboxState);
    }

    /** A repository whose default branch, main, has these files. */
    public FakeRepository createRepository(String nameWithOwner, Map<String, String> files) {
        synchronized (sandboxState) {
            return sandboxState.add(new FakeRepository(sandboxState, nameWithOwner, files));
        }
    }

    public FakeCodingAgent codingAgent(FakeRepository repository) {
        return agents.agentOf(repository);
    }

    /** Runs the steps atomically, so that no API call sees them half done. */
    public <T> T atomically(Supplier<T> steps) {
        synchronized (sandboxState) {
            return steps.get();
        }
    }

    public FakeWebhookSender webhooks() {
        return sandboxState.webhooks();
    }

    public FakeUserDirectory people() {
        return sandboxState.people();
    }

    /** Each API and git call takes this much longer, in real time. */
    public void delayCalls(Duration time) {
        latency.set(time);
    }

    /**
     * Queries show a push, a comment, an edit, a resolved or reopened thread, a review request or a check run only once
     * it is this old. Git never lags, and neither do reviews, which {@link FakeCopilot#takes} delays.
     */
    public void lagReads(Duration lag) {
        sandboxState.lag().set(lag);
    }

    /** Search finds a pull request only once its last change is this old. */
    public void lagSearch(Duration lag) {
        sandboxState.search().setLag(lag);
    }

    /** Returns and clears the texts written through the API that would have started a bot, apart from requests. */
    public List<String> takeBotTriggers() {
        synchronized (sandboxState) {
            List<String> taken = List.copyOf(sandboxState.botTriggers());
            sandboxState.botTriggers().clear();
            return taken;
        }
    }

    public FaultInjector faults() {
        return faults;
    }

    public FakeApp app() {
        return app;
    }

    /** The rate limit of {@link #TOKEN}. Each installation has its own. */
    public FakeRateLimit rateLimit() {
        return rateLimit;
    }

    @Override
    public void close() {
        server.stop(0);
        handlers.shutdownNow();
        sandboxState.timer().shutdownNow();
        sandboxState.webhooks().close();
    }
}
