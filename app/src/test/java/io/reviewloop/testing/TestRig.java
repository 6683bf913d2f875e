package io.reviewloop.testing;

import io.reviewloop.ReviewLoop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.runtime.ClosedPullRequestJob;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.OAuthSignInEndpoint;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.ui.dashboard.SignInLink;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/**
 * The real service on a real database, connected to the sandbox. Starting it takes seconds, so test classes borrow one from
 * {@link TestRigPool}.
 */
public final class TestRig {
    public static final String API_TOKEN = "test-api-token";

    /** A pseudo-setting that makes the service find no program to confine a build with. */
    public static final String WITHOUT_BUBBLEWRAP = "rig.bubblewrap=absent";

    private static final AtomicInteger COUNT = new AtomicInteger();

    /** A start or a stop reconfigures the logging, which all rigs share. */
    private static final Object LOGGING = new Object();

    public final TestClock clock = new TestClock();
    public final WebhookReceiver webhook = new WebhookReceiver();
    public final Sandbox github;
    public final Sandbox olderGitHub;

    private final Path folder = Files.createTempDirectory("reviewloop test");
    private final TestDatabase database = TestDatabase.start();
    private final PassMonitor passes = new PassMonitor();
    private final List<String> defaults = new ArrayList<>();
    private List<String> overrides;
    private ConfigurableApplicationContext service;
    private SettingsSwitch settingsSwitch;
    private TestPoller poller;

    TestRig() throws IOException {
        github = Sandbox.start(folder.resolve("github"), clock, Sandbox.Schema.CURRENT);
        olderGitHub = Sandbox.start(folder.resolve("older"), clock, Sandbox.Schema.OLDER);
        // Lift the rate limit, because polling slows down to fit the quota, and tests need it to be fast.
        github.rateLimit().lift();
        olderGitHub.rateLimit().lift();
        defaults.addAll(database.settings());
        defaults.addAll(TestMachine.portableSettings());
        defaults.addAll(List.of(
                "server.port=0",
                "GITHUB_TOKEN=" + Sandbox.TOKEN,
                "REVIEWLOOP_API_TOKEN=" + API_TOKEN,
                "logging.level.io.reviewloop=" + System.getProperty("service.log", "ERROR"),
                "spring.main.register-shutdown-hook=false",
                // Quartz finds a scheduler's database by the scheduler's name, in a map that all rigs share.
                "spring.quartz.scheduler-name=rig" + COUNT.incrementAndGet(),
                // These two settings save time: no test kills this database, and a stop need not wait for idle
                // connections.
                "spring.datasource.hikari.connection-init-sql=SET synchronous_commit = off",
                "server.shutdown=immediate",
                // Each connection starts a PostgreSQL process, and many services run only one test.
                "spring.datasource.hikari.minimum-idle=1",
                "reviewloop.data-dir=" + folder.resolve("data"),
                "reviewloop.github.url=" + github.url(),
                // The App is configured, but is installed only where a test installs it.
                "reviewloop.github.app.client-id=" + FakeApp.CLIENT_ID,
                "reviewloop.github.app.private-key="
                        + Files.writeString(folder.resolve("app.pem"), FakeApp.privateKey()),
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.webhook-secret=" + FakeWebhookSender.SECRET,
                "reviewloop.github.writes-per-minute=10000",
                "reviewloop.github.writes-per-hour=10000",
                "reviewloop.poll.interval=200ms",
                "reviewloop.retry.initial=50ms",
                "reviewloop.quiet-period=0s",
                "reviewloop.sign-in.client-id=" + OAuthSignInEndpoint.CLIENT_ID,
                "reviewloop.sign-in.client-secret=" + OAuthSignInEndpoint.CLIENT_SECRET,
                "reviewloop.sign-in.organisations=crew,guests",
                "reviewloop.sign-in.users=Listed-User",
                "reviewloop.sign-in.admins=listed-admin,former-admin",
                "reviewloop.verify.profiles.ci.repositories=ci/*",
                "reviewloop.verify.profiles.ci.mode=ci",
                // Prevents tests from reaching a real model on a machine that has a coding agent's CLI.
                "reviewloop.worker.copilot.program=no-copilot-in-tests",
                "reviewloop.worker.claude-code.program=no-claude-in-tests",
                "reviewloop.worker.codex.program=no-codex-in-tests",
                "reviewloop.worker.command=" + String.join(",", github.workerCommand()),
                "reviewloop.notify.webhook.url=" + webhook.url(),
                "reviewloop.notify.webhook.secret=" + WebhookReceiver.SECRET));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Runs the service with these settings, each as {@code name=value}. It is restarted only if they have changed. */
    public void runWith(List<String> settings) {
        if (service == null || !settings.equals(overrides)) {
            overrides = settings;
            stop();
            start();
        }
        settingsSwitch.reset();
    }

    /**
     * Changes settings without a restart, until the next call or {@link #runWith}. This covers the worker, the commit
     * status and everything in {@link LoopPolicy.Limits}. The external worker, the coding agent and the number of work
     * slots need a restart, because other beans depend on them.
     */
    public void changeSettings(String... settings) {
        settingsSwitch.change(service, List.of(settings));
    }

    /** Stops a service that the next class would restart anyway, so that its timers cost nothing meanwhile. */
    void stopIfCustomised() {
        if (service != null && !overrides.isEmpty()) {
            stop();
        }
    }

    boolean isRunning() {
        return service != null;
    }

    public void stop() {
        if (service != null) {
            poller.close();
            synchronized (LOGGING) {
                service.close();
            }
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
            var machineWithoutTools = new HostMachine(Map.of(), folder, dataFolder(), List.of(), null);
            application.addInitializers((GenericApplicationContext context) -> context.registerBean(
                    "bareMachine", HostMachine.class, () -> machineWithoutTools, bean -> bean.setPrimary(true)));
        }
        settingsSwitch = new SettingsSwitch();
        application.addInitializers(context -> context.getBeanFactory().addBeanPostProcessor(settingsSwitch));
        synchronized (LOGGING) {
            service = application.run(settings.values().toArray(String[]::new));
        }
        passes.listenTo(bean(Scheduler.class));
        poller = new TestPoller(service);
    }

    public List<String> databaseSettings() {
        return database.settings();
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    public ServiceRestClient api() {
        return new ServiceRestClient(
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
        bean(PassScheduler.class).wake(loop.id());
        awaitPasses(loop);
        return loop.current();
    }

    /** Returns once the loop has no pass that is running or queued. Unlike {@link #runUntilItWaits}, it starts none. */
    public void awaitPasses(LoopHandle loop) {
        PassMonitor.awaitNoPass(bean(Scheduler.class), loop.id());
    }

    /** Runs the job that the service runs every minute. */
    public void closeLoopsOfClosedPullRequests() {
        ClosedPullRequestJob job = service.getAutowireCapableBeanFactory().createBean(ClosedPullRequestJob.class);
        poller.credentialsWithLoops().forEach(credential -> job.run(credential, new JobDataMap()));
    }

    /** Quartz polls in place of {@link TestPoller}, until the result is closed. */
    public AutoCloseable leavePollingToQuartz() throws SchedulerException {
        return poller.leaveToQuartz();
    }

    /** Empties the service's tables, as if the database had been lost. */
    public void clearDatabase() {
        TestStateCleaner.clear(this);
    }

    public void awaitRunningJobs() {
        poller.awaitRunningProbe();
        TestStateCleaner.awaitRunningJobs(this);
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

    /**
     * Inserts ended loops, each with five findings. A tenth are handed off, and another tenth have an escalated
     * finding.
     */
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

    /** Gives the loops of {@link #addLoops} three paid reviews, six model runs and findings with every outcome. */
    public void addHistoryToLoops() {
        LoopHistoryRows.STATEMENTS.forEach(this::sql);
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
