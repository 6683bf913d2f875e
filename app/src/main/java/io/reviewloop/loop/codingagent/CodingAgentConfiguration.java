package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.time.Clock;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** If the settings ask for Copilot's coding agent, wraps it around the worker that {@code auto} would pick. */
@Configuration(proxyBeanMethods = false)
class CodingAgentConfiguration {
    private static final int POLLS_PER_SWEEP = 4;

    @Bean
    CodingAgentTaskTracker taskTracker(
            CodingAgentSettings settings,
            GitHubClient github,
            CodingAgentTaskStore agentTasks,
            GitMirrorManager mirrors,
            PassScheduler passScheduler,
            Clock clock) {
        return new CodingAgentTaskTracker(
                github.agentTasks(), agentTasks, mirrors, passScheduler, settings.timeout(), clock);
    }

    /** Runs whichever worker is configured, because an earlier start of the service may have left branches behind. */
    @Bean
    CodingAgentTaskSweeper taskSweeper(
            LoopSettings.Poll poll, CodingAgentTaskStore agentTasks, CodingAgentTaskTracker taskTracker) {
        return new CodingAgentTaskSweeper(
                agentTasks, taskTracker, poll.interval().multipliedBy(POLLS_PER_SWEEP));
    }

    @Bean
    CodingAgentTaskDispatcher taskDispatcher(
            CodingAgentSettings settings,
            GitHubClient github,
            CodingAgentTaskStore agentTasks,
            GitMirrorManager mirrors,
            Committer committer,
            Clock clock) {

        return new CodingAgentTaskDispatcher(
                github.agentTasks(),
                new AgentTaskClient.AgentOptions(settings.model(), settings.customAgent()),
                agentTasks,
                mirrors,
                committer,
                clock);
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
