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

/** GitHub's GraphQL API and git hosting, with a scripted Copilot and a scripted worker. */
public final class Sandbox implements AutoCloseable {
    public static final String TOKEN = "sandbox-token";

    /** An older host has neither {@code requestCopilotCodeReview} nor Copilot's fields. */
    public enum Schema {
        CURRENT,
        OLDER
    }

    private final HttpServer server;
    private final ExecutorService handlers = Executors.newCachedThreadPool();
    private final World world;
    private final Faults faults = new Faults();
    private final Latency latency = new Latency();
    private final RateLimit rateLimit;
    private final FakeApp app;
    private final AgentEndpoint agents;

    private Sandbox(Path folder, Clock clock, Schema schema) throws IOException {
        // Otherwise each small answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        world = new World("http://127.0.0.1:" + server.getAddress().getPort(), Files.createDirectories(folder), clock);
        rateLimit = new RateLimit(clock);
        app = new FakeApp(clock);
        var callers = new Callers(rateLimit, app);
        agents = new AgentEndpoint(world, callers, faults);
        var jobLogs = new JobLogEndpoint(world, callers, faults);
        var signIn = new SignInEndpoint(world, callers);
        Map.of(
                        "app/",
                        new AppEndpoint(world, app, faults),
                        "agents",
                        agents,
                        "repos",
                        new JobRerunEndpoint(world, callers, faults, jobLogs),
                        "user",
                        signIn,
                        "orgs",
                        signIn)
                .forEach((path, endpoint) -> serveWithLatency("/api/v3/" + path, new RestGate(callers, endpoint)));
        serveWithLatency("/api/graphql", new GraphQlEndpoint(world, Resolvers.schema(world, schema), callers, faults));
        serveWithLatency("/login/oauth", signIn);
        serveWithLatency("/_logs", jobLogs);
        server.createContext("/_worker", new WorkerEndpoint(world));
        server.createContext("/_hook", exchange -> Exchanges.send(exchange, 204, "text/plain", new byte[0]));
        serveWithLatency("/", new GitEndpoint(world, callers, faults));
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
        return world.url();
    }

    /** Takes any notification, and drops it. */
    public String hookUrl() {
        return world.url() + "/_hook";
    }

    /** The value for {@code reviewloop.worker.command}. It hands each task to its pull request's {@link ScriptedWorker}. */
    public List<String> workerCommand() throws IOException {
        return WorkerEndpoint.relayCommand(world);
    }

    /** A repository whose default branch, main, has these files. */
    public FakeRepository createRepository(String nameWithOwner, Map<String, String> files) {
        synchronized (world) {
            return world.add(new FakeRepository(world, nameWithOwner, files));
        }
    }

    public FakeAgent codingAgent(FakeRepository repository) {
        return agents.agentOf(repository);
    }

    /** No call to the API sees these steps half done. */
    public <T> T atOnce(Supplier<T> steps) {
        synchronized (world) {
            return steps.get();
        }
    }

    public Webhooks webhooks() {
        return world.webhooks();
    }

    public FakePeople people() {
        return world.people();
    }

    /** Each API and git call takes this much longer, in real time. */
    public void delayCalls(Duration time) {
        latency.set(time);
    }

    /**
     * Queries show a push, a comment, an edit, a resolve, a reopening, a review request or a check run only once it is
     * this old. Git itself never lags, and nor do reviews, which {@link FakeCopilot#takes} delays.
     */
    public void lagReads(Duration lag) {
        world.lag().set(lag);
    }

    /** Search finds a pull request only once its last change is this old. */
    public void lagSearch(Duration lag) {
        world.search().lagBy(lag);
    }

    /** The comments written through the API that would have started the paid coding agent, since the last such call. */
    public List<String> takeSummons() {
        synchronized (world) {
            List<String> taken = List.copyOf(world.summons());
            world.summons().clear();
            return taken;
        }
    }

    public Faults faults() {
        return faults;
    }

    public FakeApp app() {
        return app;
    }

    /** That of {@link #TOKEN}. Each installation has its own. */
    public RateLimit rateLimit() {
        return rateLimit;
    }

    @Override
    public void close() {
        server.stop(0);
        handlers.shutdownNow();
        world.timer().shutdownNow();
        world.webhooks().close();
    }
}
