package io.reviewloop.ui.doctor;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.UnlistedBot;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.review.ReviewerRoles;
import java.util.function.Consumer;

/** Lists the reviewers that a loop on this pull request would have, and the bots that it would leave to a person. */
public record ReviewersCheck(Snapshot snapshot, ReviewerRoles roles) {
    private static final String NAME = "reviewers";

    public void run(Consumer<DoctorResult> report) {
        report.accept(DoctorResult.ok(
                NAME,
                roles.entries().stream()
                        .map(entry ->
                                "%s (%s)".formatted(entry.name(), entry.role().label()))
                        .collect(joining(", ", "The reviewers are: ", "."))));
        UnlistedBot.on(snapshot, roles)
                .forEach(bot -> report.accept(DoctorResult.warning(NAME, bot.notice(), bot.remedy())));
    }
}
