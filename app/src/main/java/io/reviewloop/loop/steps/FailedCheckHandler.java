package io.reviewloop.loop.steps;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.Patch;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.springframework.stereotype.Component;

/** Creates a finding for failed checks, so that they are repaired like any other finding. */
@Component
record FailedCheckHandler(GitHubClientRegistry githubs, LoopDatabase database) {
    private static final int MAX_CHECKS = 3;

    void createFinding(StepContext context, Step.ReadChecks step) {
        Map<String, Checks.Output> outputs = new LinkedHashMap<>();
        PullRequestRef ref = context.pullRequest().ref();
        GitHubClient github = githubs.clientFor(context.loop().ref());
        step.failed().stream()
                .limit(MAX_CHECKS)
                .forEach(check -> outputs.put(check.name(), github.readCheckOutput(check, ref)));
        Checks.Output locatedOutput = outputs.values().stream()
                .max(Comparator.comparing(output -> !output.path().isEmpty()))
                .orElseThrow();
        boolean authors = step.key().startsWith(Finding.AUTHORS_CHECK_PREFIX);
        String commit = context.head().abbreviated();
        String where = authors ? "at %s, and not on the base branch".formatted(commit) : "since our commit " + commit;
        var body = new StringJoiner("\n\n");
        outputs.forEach((name, output) -> {
            String text = output.text().isEmpty() ? "It gave no output." : MarkdownSanitizer.block(output.text());
            body.add("The check \"%s\" fails %s.\n\n%s".formatted(name, where, text));
        });
        // A check's own link can point anywhere, so the finding links to GitHub's checks page instead.
        var remark = new Finding.Remark(
                Finding.Source.CHECK,
                step.key(),
                null,
                context.round(),
                locatedOutput.path(),
                locatedOutput.line(),
                body.toString(),
                context.pullRequest().url() + "/checks",
                "Checks",
                "");
        String note = authors
                ? "Fix the cause of this failure, and keep what the pull request is meant to do. Do not weaken or skip the check. If the log shows no fault in the code, such as a network error, change nothing and say so."
                : noteOnOurPush(context);
        database.record(context.loop(), new ReviewEvent.CheckBroken(remark, note, step.decision()));
    }

    private String noteOnOurPush(StepContext context) {
        Patch pushed = database.changes().getPatch(context.stored().lastPush().orElseThrow());
        return "Repair what that commit broke, and keep the fixes that it made. Do not weaken or skip the check. This was its diff:\n"
                + TextFormat.truncate(pushed.text(), 12_000);
    }
}
