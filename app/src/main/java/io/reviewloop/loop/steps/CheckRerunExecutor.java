package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Checks;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.store.LoopDatabase;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Asks GitHub Actions to run a failed job again. */
@Component
record CheckRerunExecutor(GitHubWriter writes, LoopDatabase database, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(CheckRerunExecutor.class);

    Optional<Step.Wait> request(StepContext context, Step.RerunCheck step) {
        Loop loop = context.loop();
        try {
            return writes.mutate(
                    loop, WriteIntent.Kind.RERUN, step.job().name(), github -> send(github, context, step));
        } catch (GitHubException e) {
            if (!e.isRejection()) {
                throw e;
            }
            log.warn("{}: {} cannot be run again. {}", loop.ref(), step.job().name(), e.getMessage());
            storeBaseline(context, step, withRerun(step, true));
            return Optional.empty();
        }
    }

    /** The re-run is stored first, so that neither a crash nor a lost response leads to a second one. */
    private List<LoopEvent> send(GitHubMutations github, StepContext context, Step.RerunCheck step) {
        storeBaseline(context, step, withRerun(step, false));
        try {
            github.rerunJob(context.pullRequest().ref(), step.job().number());
            return List.of();
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                storeBaseline(context, step, step.push().baseline());
            }
            throw e;
        }
    }

    private Checks.Baseline withRerun(Step.RerunCheck step, boolean refused) {
        var rerun = new Checks.Rerun(step.job().key(), step.job().check().id(), clock.instant(), refused);
        return requireNonNull(step.push().baseline()).with(rerun);
    }

    private void storeBaseline(StepContext context, Step.RerunCheck step, Checks.@Nullable Baseline baseline) {
        database.recordUnfenced(
                context.loop().id(),
                List.of(new ChangeEvent.BaselineChanged(step.push().id(), baseline)));
    }
}
