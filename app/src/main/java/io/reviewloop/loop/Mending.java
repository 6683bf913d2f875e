package io.reviewloop.loop;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import io.reviewloop.text.Inert;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Makes a finding of the checks that our push broke, so that mending them goes the way of any other fix. */
@Component
record Mending(GitHubs githubs, Store store) {
    private static final int MOST_CHECKS = 3;

    void takeUp(Context context, Step.ReadChecks step) {
        Map<String, Checks.Output> outputs = new LinkedHashMap<>();
        step.failed().stream()
                .limit(MOST_CHECKS)
                .forEach(check -> outputs.put(
                        check.name(),
                        githubs.of(context.loop().ref())
                                .outputOf(check, context.pullRequest().ref())));
        Checks.Output place = outputs.values().stream()
                .max(Comparator.comparing(output -> !output.path().isEmpty()))
                .orElseThrow();
        String commit = context.snapshot().head().abbreviated();
        String body = outputs.entrySet().stream()
                .map(check -> "The check \"%s\" fails since our commit %s.\n\n%s"
                        .formatted(
                                check.getKey(),
                                commit,
                                check.getValue().text().isEmpty()
                                        ? "It gave no output."
                                        : Inert.block(check.getValue().text())))
                .collect(joining("\n\n"));
        // A check's own link can lead anywhere, so the one that we pass on is GitHub's.
        var remark = new Finding.Remark(
                Finding.Source.CHECK,
                step.key(),
                null,
                context.snapshot().round(),
                place.path(),
                place.line(),
                body,
                context.pullRequest().url() + "/checks",
                "Checks",
                "");
        var decision = new Decision(Action.FIX, Rail.CHECK.id(), "It did not fail before our push.");
        Change push = context.ledger().lastPush().orElseThrow();
        store.fenced(
                context.loop(),
                () -> store.findings()
                        .setNote(
                                store.findings()
                                        .add(
                                                context.loop().id(),
                                                new Observation.NewFinding(
                                                        remark, Finding.Standing.OPEN, decision, null, null, 0)),
                                "Mend what that commit broke, and keep the fixes that it made. Do not weaken or skip the check. This was its diff:\n"
                                        + Prose.clip(
                                                store.changes().patchOf(push).text(), 12_000)));
    }
}
