package io.reviewloop.loop.steps;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.build.BuildLog;
import io.reviewloop.workspace.build.BuildLogStore;
import io.reviewloop.workspace.build.BuildResult;
import io.reviewloop.workspace.build.BuildVerifier;
import io.reviewloop.workspace.build.ChangeVerifier;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Creates the verifier for a step, and stores the log of every build that it runs. */
@Component
record ChangeVerifierFactory(BuildVerifier verifier, BuildLogStore logs, Clock clock) {

    ChangeVerifier forChangesTo(CommitId head, StepContext context) {
        var source = new BuildVerifier.Source(
                context.mirror(), context.base().target(), context.base().commit(), head, context.rules());
        return verifier.forChangesTo(source, (subject, commit, result) -> {
            String failed = result.withStatus(BuildResult.Status.FAILED).stream()
                    .map(failure -> TextFormat.replaceNul(failure.command().label()))
                    .findFirst()
                    .orElse(null);
            logs.add(
                    context.loop().id(),
                    new BuildLog(0, context.round(), subject, commit, failed, clock.instant()),
                    result.log());
        });
    }
}
