package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.ledger.OutsideTasks;
import io.reviewloop.loop.KnownRepositories;
import io.reviewloop.worker.ExternalWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Machine;
import java.time.Clock;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;

/** Makes the worker, and has it get ready once the service is up. */
@Configuration(proxyBeanMethods = false)
class WorkerWiring implements DisposableBean {
    private final ExecutorService background = Executors.newSingleThreadExecutor();

    @Bean
    Worker worker(
            Settings settings,
            Machine machine,
            OutsideTasks tasks,
            Clock clock,
            Gatekeeper gatekeeper,
            KnownRepositories known) {
        return settings.worker().kind() == WorkerSettings.Kind.EXTERNAL
                ? new ExternalWorker(tasks::answerTo)
                : Workers.pick(settings, machine, clock, gatekeeper, known::profileNameOf);
    }

    @EventListener
    void prepare(ApplicationReadyEvent ready) {
        Worker worker = ready.getApplicationContext().getBean(Worker.class);
        background.execute(() -> {
            try {
                worker.prepare();
            } catch (CancellationException stopping) {
                // The next start prepares it again.
            }
        });
    }

    /** Waits, so that no smoke run outlives the service. */
    @Override
    public void destroy() throws InterruptedException {
        background.shutdownNow();
        background.awaitTermination(10, TimeUnit.SECONDS);
    }
}
