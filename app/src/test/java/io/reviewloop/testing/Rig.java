package io.reviewloop.testing;

import io.reviewloop.ReviewLoop;
import io.reviewloop.dashboard.SignInLink;
import io.reviewloop.facade.LoopService;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.LoopView;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.sandbox.SignInEndpoint;
import io.reviewloop.sandbox.Webhooks;
import io.reviewloop.workspace.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.quartz.Scheduler;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/** The real service on a real database, against the sandbox. Starting it takes seconds, so all scenarios share one. */
public final class Rig {
    public static final String API_TOKEN = "test-api-token";

    /** Among the settings, it has the service find no program that could confine a build. */
    public static final String WITHOUT_BUBBLEWRAP = "rig.bubblewrap=absent";

    private static Rig shared;

    public final TestClock clock = new TestClock();
    public final WebhookReceiver webhook = new WebhookReceiver();
    public final Sandbox github;
    public final Sandbox olderGitHub;

    private final Path folder = Files.createTempDirectory("reviewloop test");
    private final TestDatabase database = TestDatabase.start(folder.resolve("database"));
    private final PassMonitor passes = new PassMonitor();
    private final List<String> defaults = new ArrayList<>();
    private List<String> overrides;
    private ConfigurableApplicationContext service;

    private Rig() throws IOException {
        github = Sandbox.start(folder.resolve("github"), clock, Sandbox.Schema.CURRENT);
        olderGitHub = Sandbox.start(folder.resolve("older"), clock, Sandbox.Schema.OLDER);
        // The probe paces itself by the budget, and the tests want it quick.
        github.rateLimit().lift();
        olderGitHub.rateLimit().lift();
        defaults.addAll(database.settings());
        defaults.addAll(Machines.settingsThatRunAnywhere());
        defaults.addAll(List.of(
                "server.port=0",
                "GITHUB_TOKEN=" + Sandbox.TOKEN,
                "REVIEWLOOP_API_TOKEN=" + API_TOKEN,
                "logging.level.io.reviewloop=" + System.getProperty("service.log", "ERROR"),
                "spring.main.register-shutdown-hook=false",
                // No test kills the database, and a stop need not wait for idle connections.
                "spring.datasource.hikari.connection-init-sql=SET synchronous_commit = off",
                "server.shutdown=immediate",
                "reviewloop.data-dir=" + folder.resolve("data"),
                "reviewloop.github.url=" + github.url(),
                // It is installed only where a test installs it.
                "reviewloop.github.app.client-id=" + FakeApp.CLIENT_ID,
                "reviewloop.github.app.private-key="
                        + Files.writeString(folder.resolve("app.pem"), FakeApp.privateKey()),
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.webhook-secret=" + Webhooks.SECRET,
                "reviewloop.github.writes-per-minute=10000",
                "reviewloop.github.writes-per-hour=10000",
                "reviewloop.poll.interval=200ms",
                "reviewloop.retry.initial=50ms",
                "reviewloop.quiet-period=0s",
                "reviewloop.sign-in.client-id=" + SignInEndpoint.CLIENT_ID,
                "reviewloop.sign-in.client-secret=" + SignInEndpoint.CLIENT_SECRET,
                "reviewloop.sign-in.organisations=crew,guests",
                "reviewloop.sign-in.users=Listed-User",
                "reviewloop.sign-in.admins=listed-admin,former-admin",
                "reviewloop.verify.profiles.ci.repositories=ci/*",
                "reviewloop.verify.profiles.ci.mode=ci",
                // Where Copilot CLI is installed, no test may reach a real model through it.
                "reviewloop.worker.copilot.program=no-copilot-in-tests",
                "reviewloop.worker.command=" + String.join(",", github.workerCommand()),
                "reviewloop.notify.webhook.url=" + webhook.url(),
                "reviewloop.notify.webhook.secret=" + WebhookReceiver.SECRET));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public static synchronized Rig shared() throws IOException {
        if (shared == null) {
            shared = new Rig();
        }
        return shared;
    }

    /** Has the service run with these settings, each as {@code name=value}. It is restarted only if they are new. */
    public void use(List<String> settings) {
        if (service == null || !settings.equals(overrides)) {
            overrides = settings;
            stop();
            start();
        }
    }

    public void stop() {
        if (service != null) {
            service.close();
            service = null;
        }
    }

    public void start() {
        Map<String, String> settings = new LinkedHashMap<>();
        Stream.concat(defaults.stream(), overrides.stream())
                .forEach(setting -> settings.put(setting.split("=", 2)[0], "--" + setting));
        SpringApplication application = ReviewLoop.application();
        application.addInitializers((GenericApplicationContext context) ->
                context.registerBean("testClock", Clock.class, () -> clock, bean -> bean.setPrimary(true)));
        if (overrides.contains(WITHOUT_BUBBLEWRAP)) {
            var bare = new Machine(Map.of(), folder, dataFolder(), List.of(), null);
            application.addInitializers((GenericApplicationContext context) ->
                    context.registerBean("bareMachine", Machine.class, () -> bare, bean -> bean.setPrimary(true)));
        }
        service = application.run(settings.values().toArray(String[]::new));
        passes.listenTo(bean(Scheduler.class));
    }

    public List<String> databaseSettings() {
        return database.settings();
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    public ServiceClient api() {
        return new ServiceClient(
                "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port"), API_TOKEN);
    }

    public LoopHandle loop(long id) {
        return new LoopHandle(this::api, id, passes);
    }

    /**
     * Starts a pass, and returns the loop once it waits or has ended. Use it to assert that something did not happen.
     * The pass runs in the scheduler, so that it cannot overlap another.
     */
    public LoopView runUntilItWaits(LoopHandle loop) {
        bean(Waker.class).wake(loop.id());
        awaitPasses(loop);
        return loop.now();
    }

    /** Returns once the loop has no pass that is running or queued. Unlike {@link #runUntilItWaits}, it starts none. */
    public void awaitPasses(LoopHandle loop) {
        PassMonitor.awaitNoPass(bean(Scheduler.class), loop.id());
    }

    /** As after the loss of the database. */
    public void forgetEverything() {
        Leftovers.clear(this);
    }

    public void awaitRunningJobs() {
        Leftovers.awaitRunningJobs(this);
    }

    public int count(String rows) {
        return service.getBean(JdbcClient.class)
                .sql("SELECT count(*) FROM " + rows)
                .query(Integer.class)
                .single();
    }

    public void sql(String statement) {
        service.getBean(JdbcClient.class).sql(statement).update();
    }

    /** Loops that have ended, each with five findings. A tenth are handed off, and another tenth have an escalation. */
    public void addLoops(String repository, int count) {
        service.getBean(JdbcClient.class)
                .sql("""
    WITH added AS (
        INSERT INTO loop (node_id, owner, name, number, url, title, author, mode, single_iteration, state, phase, reason, round, needs_you, created_at, updated_at)
        SELECT :repository || n, split_part(:repository, '/', 1), split_part(:repository, '/', 2), n, 'https://example.invalid/' || :repository || '/pull/' || n,
            'Change fare ' || n, 'author', 'AUTO', false, CASE n % 10 WHEN 0 THEN 'HANDED_OFF' ELSE 'CONVERGED' END, 'IDLE', repeat('A reason. ', 10), 3,
            (n % 10 = 5)::int, now(), now() - n * interval '1 minute'
        FROM generate_series(1, :count) AS n RETURNING id, needs_you)
    INSERT INTO finding (loop_id, source, key, round, path, line, body, url, author, code, standing, action, rule, rationale)
    SELECT id, 'THREAD', n, 1, 'a.txt', n, repeat('A **comment** on `code`. ', 20), 'https://example.invalid/', 'Copilot', '+code',
        jsonb_build_object('open', n <= needs_you), 'ESCALATE', 'escalate.design', 'A rationale.'
    FROM added, generate_series(1, 5) AS n""")
                .param("repository", repository)
                .param("count", count)
                .update();
    }

    public String signInLink() {
        return service.getBean(SignInLink.class).url();
    }

    public <T> T bean(Class<T> type) {
        return service.getBean(type);
    }

    public <T> Collection<T> beans(Class<T> type) {
        return service.getBeansOfType(type).values();
    }

    public LoopService loops() {
        return service.getBean(LoopService.class);
    }

    private void close() {
        try {
            stop();
            database.server().close();
            FileSystemUtils.deleteRecursively(folder);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
