package io.reviewloop.loop;

import io.reviewloop.config.Rubric;
import io.reviewloop.model.Commands;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.worker.Instructions;
import io.reviewloop.worker.Worker;
import org.springframework.stereotype.Component;

/** Gathers what a worker is told. */
@Component
class Briefs {
    /** Also fetches the head that the snapshot shows, which every task checks out. */
    Worker.Brief of(Context context) {
        Repositories.Base base = context.base();
        context.branch().require(context.snapshot().head());
        // The rules worker takes a command for a promise that nothing is pushed unverified.
        RepositoryRules rules = base.builtHere() ? base.rules() : base.rules().with(Commands.UNSTATED);
        return new Worker.Brief(
                context.pullRequest(),
                rules,
                Rubric.of(base.rules()),
                Instructions.at(base.mirror(), base.commit()),
                context.ledger().findings(),
                true);
    }
}
