package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.loop.service.VerificationService;
import io.reviewloop.workspace.build.BuildLog;
import io.reviewloop.workspace.build.LogExcerpt;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** Shows one build's whole log, opened at its failure. */
@Controller
record BuildLogPageController(PageLayout layout, LoopService loops, VerificationService verification) {
    /** A log in three parts, of which {@code failure} is one line. Without a failure, {@code before} has it all. */
    public record SplitLog(String before, @Nullable String failure, String after) {
        static SplitLog of(String log, @Nullable String failedCommand) {
            List<String> lines = log.lines().toList();
            OptionalInt found =
                    failedCommand == null ? OptionalInt.empty() : LogExcerpt.findFailure(lines, failedCommand);
            if (found.isEmpty()) {
                return new SplitLog(log, null, "");
            }
            int index = found.getAsInt();
            return new SplitLog(
                    String.join("\n", lines.subList(0, index)),
                    lines.get(index),
                    String.join("\n", lines.subList(index + 1, lines.size())));
        }
    }

    @GetMapping("/loops/{id}/verifications/{buildId}")
    String show(Requester requester, @PathVariable long id, @PathVariable long buildId, Model model) {
        BuildLog build = verification.build(requester, id, buildId);
        model.addAttribute("loop", loops.get(requester, id))
                .addAttribute("build", build)
                .addAttribute("log", SplitLog.of(verification.log(requester, id, buildId), build.failedCommand()));
        // A log never changes, and can have megabytes.
        return layout.renderWithoutUpdates(requester, "build-log", model);
    }
}
