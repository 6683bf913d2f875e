package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.Mutations;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Step;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Asks GitHub Actions to run a failed job again. */
@Component
record CheckReruns(Writes writes, Store store, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(CheckReruns.class);

    void request(Context context, Step.RerunCheck step) {
        Loop loop = context.loop();
        try {
            writes.mutate(loop, Intent.Kind.RERUN, step.job().name(), github -> send(github, context, step), job -> {});
        } catch (GitHubException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            log.warn("{}: {} cannot be run again. {}", loop.ref(), step.job().name(), e.getMessage());
            record(step, true);
        }
    }

    /** The re-run is stored first, so that neither a crash nor a lost answer leads to a second one. */
    private CheckRun send(Mutations github, Context context, Step.RerunCheck step) {
        record(step, false);
        try {
            github.rerunJob(context.pullRequest().ref(), step.job().number());
            return step.job();
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                store.changes()
                        .setBaseline(step.push(), requireNonNull(step.push().baseline()));
            }
            throw e;
        }
    }

    private void record(Step.RerunCheck step, boolean refused) {
        var rerun = new Checks.Rerun(step.job().key(), step.job().check().id(), clock.instant(), refused);
        store.changes()
                .setBaseline(step.push(), requireNonNull(step.push().baseline()).with(rerun));
    }
}
