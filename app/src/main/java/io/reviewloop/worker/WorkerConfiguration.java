package io.reviewloop.worker;

import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.worker.external.ExternalTaskStore;
import io.reviewloop.worker.external.ExternalWorker;
import io.reviewloop.workspace.build.VerifyProfileNames;
import io.reviewloop.workspace.build.VerifySettings;
import io.reviewloop.workspace.confinement.HostMachine;
import java.time.Clock;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;

/** Creates the worker, and prepares it in the background once the service has started. */
@Configuration(proxyBeanMethods = false)
class WorkerConfiguration implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(WorkerConfiguration.class);

    private final ExecutorService background = Executors.newSingleThreadExecutor();

    @Bean
    Worker worker(
            WorkerSettings settings,
            VerifySettings verify,
            HostMachine machine,
            ExternalTaskStore tasks,
            Clock clock,
            ToolCallGuard guard,
            GuardPolicy policy,
            VerifyProfileNames names) {
        return settings.kind() == WorkerSettings.Kind.EXTERNAL
                ? new ExternalWorker(tasks, clock)
                : new WorkerFactory(settings, verify, machine, clock, guard, policy, names::profileNameOf).create();
    }

    @Bean
    Supplier<DeclineChecks> declineChecks(WorkerSettings settings) {
        return settings::declineChecks;
    }

    @EventListener
    void prepare(ApplicationReadyEvent ready) {
        Worker worker = ready.getApplicationContext().getBean(Worker.class);
        background.execute(() -> {
            try {
                boolean expectedModel = worker.hasModel();
                worker.prepare();
                if (expectedModel && !worker.hasModel()) {
                    worker.warnings().forEach(log::warn);
                }
            } catch (CancellationException stopping) {
                // The service is stopping. The next start prepares the worker again.
            }
        });
    }

    /** Waits for the preparation to stop, so that no smoke test of the worker outlives the service. */
    @Override
    public void destroy() throws InterruptedException {
        background.shutdownNow();
        background.awaitTermination(10, TimeUnit.SECONDS);
    }
}
