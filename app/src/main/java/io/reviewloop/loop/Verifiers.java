package io.reviewloop.loop;

import io.reviewloop.ledger.BuildLogs;
import io.reviewloop.model.BuildLog;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Prose;
import io.reviewloop.workspace.BuildResult;
import io.reviewloop.workspace.ChangeVerifier;
import io.reviewloop.workspace.Verifier;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Makes the verifier for a step, and stores the log of every build that it runs. */
@Component
record Verifiers(Verifier verifier, BuildLogs logs, Clock clock) {

    ChangeVerifier forChangesTo(CommitId head, Context context) {
        var source = new Verifier.Source(
                context.base().mirror(), context.base().target(), context.base().commit(), head, context.rules());
        return verifier.forChangesTo(source, (subject, commit, result) -> {
            String failed = result.with(BuildResult.Status.FAILED).stream()
                    .map(failure -> Prose.storable(failure.command().label()))
                    .findFirst()
                    .orElse(null);
            logs.add(
                    context.loop().id(),
                    new BuildLog(0, context.snapshot().round(), subject, commit, failed, clock.instant()),
                    result.log());
        });
    }
}
