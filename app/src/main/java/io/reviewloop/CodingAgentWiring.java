package io.reviewloop;

import io.reviewloop.agent.CodingAgentWorker;
import io.reviewloop.agent.Dispatcher;
import io.reviewloop.agent.Follower;
import io.reviewloop.agent.Sweeper;
import io.reviewloop.config.CodingAgentSettings;
import io.reviewloop.config.Settings;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.github.AgentTasks;
import io.reviewloop.github.GitHub;
import io.reviewloop.ledger.Errands;
import io.reviewloop.ledger.Loops;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Committer;
import io.reviewloop.workspace.Mirrors;
import java.time.Clock;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** Puts Copilot's coding agent in front of the worker that {@code auto} picks, where the settings ask for it. */
@Configuration(proxyBeanMethods = false)
class CodingAgentWiring {
    private static final int POLLS_PER_SWEEP = 4;

    @Bean
    Follower follower(Settings settings, GitHub github, Errands errands, Mirrors mirrors, Clock clock) {
        return new Follower(
                github.agentTasks(), errands, mirrors, settings.codingAgent().timeout(), clock);
    }

    /** With any worker: the last start may have left branches behind. */
    @Bean
    Sweeper sweeper(Settings settings, Errands errands, Follower follower) {
        return new Sweeper(errands, follower, settings.poll().interval().multipliedBy(POLLS_PER_SWEEP));
    }

    @Bean
    Dispatcher dispatcher(
            Settings settings, GitHub github, Errands errands, Mirrors mirrors, Committer committer, Clock clock) {
        CodingAgentSettings agent = settings.codingAgent();
        return new Dispatcher(
                github.agentTasks(),
                new AgentTasks.Choices(agent.model(), agent.customAgent()),
                errands,
                mirrors,
                committer,
                clock);
    }

    @Bean
    @Primary
    Worker codingAgentWorker(
            Settings settings,
            @Qualifier("worker") Worker local,
            Dispatcher dispatcher,
            Follower follower,
            Loops loops) {
        return settings.worker().kind() == WorkerSettings.Kind.CODING_AGENT
                ? new CodingAgentWorker(
                        local, dispatcher, follower, loops, settings.poll().interval())
                : local;
    }
}
