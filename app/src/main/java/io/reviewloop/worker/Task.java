package io.reviewloop.worker;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Recap;
import io.reviewloop.worker.Worker.Assignment;
import io.reviewloop.worker.Worker.Brief;
import io.reviewloop.worker.Worker.PastRound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the {@code command} worker reads. These names are a public protocol. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Task(
        String task,
        About pullRequest,
        String prompt,
        @Nullable List<Item> findings,
        @Nullable String failure,
        @Nullable List<RoundItem> rounds,
        @Nullable List<Recap.Signal> signals) {

    record About(String url, String title, String body) {
        static About of(Brief brief) {
            return new About(
                    brief.pullRequest().url(),
                    brief.pullRequest().title(),
                    brief.pullRequest().body());
        }
    }

    /** {@code instruction} is there only if a person asked for the fix, and {@code history} only if this is not the first try. */
    record Item(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String instruction,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String history) {
        static Item of(Assignment assignment) {
            Finding finding = assignment.finding();
            return new Item(
                    finding.id(),
                    finding.remark().path(),
                    assignment.line(),
                    assignment.discussion(),
                    assignment.instruction(),
                    finding.past().note());
        }
    }

    record RoundItem(int round, @Nullable String commit, List<String> files, List<PastItem> findings) {
        static RoundItem of(PastRound past) {
            return new RoundItem(
                    past.round(),
                    past.commit(),
                    past.files(),
                    past.findings().stream().map(PastItem::of).toList());
        }
    }

    record PastItem(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @Nullable Action action) {
        static PastItem of(Finding finding) {
            Finding.Remark remark = finding.remark();
            return new PastItem(
                    finding.id(),
                    remark.path(),
                    remark.line(),
                    PastRound.briefly(finding),
                    finding.verdict().map(Decision::action).orElse(null));
        }
    }

    static Task triage(Brief brief, List<Assignment> assignments) {
        return new Task(
                "triage",
                About.of(brief),
                Prompts.triage(brief, assignments),
                assignments.stream().map(Item::of).toList(),
                null,
                null,
                null);
    }

    static Task fix(Brief brief, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return new Task(
                "fix",
                About.of(brief),
                Prompts.fix(brief, assignments, failed),
                assignments.stream().map(Item::of).toList(),
                failed == null ? null : failed.log(),
                null,
                null);
    }

    static Task recap(Brief brief, List<PastRound> history, List<Recap.Signal> signals) {
        List<RoundItem> rounds = history.stream().map(RoundItem::of).toList();
        return new Task("recap", About.of(brief), Prompts.recap(brief, history, signals), null, null, rounds, signals);
    }
}
