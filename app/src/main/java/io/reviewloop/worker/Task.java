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
import java.util.Objects;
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

    /**
     * A finding to judge or fix. The members after {@code body} are left out when they are empty or false.
     *
     * @param instruction what a person who asked for the fix said
     * @param history what was tried before
     * @param code the lines that the finding is about
     * @param summary whether this is the opening text of a review that lists no finding
     * @param earlier the findings that {@code repeatOf} may name
     */
    record Item(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String instruction,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String history,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String code,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean summary,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PastItem> earlier) {
        static Item of(Assignment assignment) {
            Finding finding = assignment.finding();
            return new Item(
                    finding.id(),
                    finding.remark().path(),
                    assignment.line(),
                    assignment.discussion(),
                    assignment.instruction(),
                    finding.past().note(),
                    finding.remark().code(),
                    assignment.isSummary(),
                    assignment.candidates().stream()
                            .map(earlier -> PastItem.of(earlier, Prompts.candidateText(earlier)))
                            .toList());
        }

        /** What makes an outside agent's answer stale. Stored keys are digests of this text, so its form must stay. */
        String identity() {
            return "Item[id=%s, path=%s, line=%s, body=%s, instruction=%s, history=%s]"
                    .formatted(id, path, line, body, instruction, history);
        }
    }

    record RoundItem(int round, @Nullable String commit, List<String> files, List<PastItem> findings) {
        static RoundItem of(PastRound past) {
            return new RoundItem(
                    past.round(),
                    Objects.toString(past.commit(), null),
                    past.files(),
                    past.findings().stream()
                            .map(finding -> PastItem.of(finding, PastRound.briefly(finding)))
                            .toList());
        }
    }

    record PastItem(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @Nullable Action action) {
        static PastItem of(Finding finding, String body) {
            Finding.Remark remark = finding.remark();
            return new PastItem(
                    finding.id(),
                    remark.path(),
                    remark.line(),
                    body,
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
