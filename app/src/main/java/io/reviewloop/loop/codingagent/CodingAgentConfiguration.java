package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** If the settings ask for Copilot's coding agent, wraps it around the worker that {@code auto} would pick. */
@Configuration(proxyBeanMethods = false)
class CodingAgentConfiguration {
    @Bean
    AgentTaskClient agentTaskClient(GitHubClient github) {
        return github.agentTasks();
    }

    @Bean
    @Primary
    Worker codingAgentWorker(
            WorkerSettings settings,
            @Qualifier("worker") Worker localWorker,
            CodingAgentTaskDispatcher taskDispatcher,
            CodingAgentTaskTracker taskTracker,
            LoopStore loops) {
        return settings.kind() == WorkerSettings.Kind.CODING_AGENT
                ? new CodingAgentWorker(localWorker, taskDispatcher, taskTracker, loops)
                : localWorker;
    }
}
