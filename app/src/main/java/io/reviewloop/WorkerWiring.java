package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.worker.CommandWorker;
import io.reviewloop.worker.RulesWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.CleanEnvironment;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Picks the worker. */
@Configuration(proxyBeanMethods = false)
class WorkerWiring {
    @Bean
    Worker worker(Settings settings) {
        WorkerSettings worker = settings.worker();
        if (!worker.usesCommand()) {
            return new RulesWorker();
        }
        List<String> passedOn = Stream.concat(Stream.of("COPILOT_GITHUB_TOKEN"), worker.env().stream())
                .toList();
        return new CommandWorker(
                worker.command(),
                worker.input() == WorkerSettings.Input.PROMPT,
                CleanEnvironment.of(System.getenv(), passedOn),
                worker.timeout());
    }
}
