package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.loop.rules.LeaseRules;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a {@code reviewloop run} ended. Its service is gone afterwards, so nothing here names a loop's id or page.
 *
 * @param loop a missing node if the run stayed out
 * @param proposal a missing node unless one waits for approval, or is the result of a dry run
 */
record RunResult(
        int exitStatus, String reason, JsonNode loop, List<JsonNode> findingsNeedingPerson, JsonNode proposal) {

    static RunResult refused(LeaseRules.Refusal refusal, String commentUrl) {
        int status = switch (refusal.kind()) {
            case TAKEN -> LoopExitStatus.TAKEN;
            case HANDED_OFF -> LoopExitStatus.HANDED_OFF;
            case STOPPED -> LoopExitStatus.OTHER_ENDING;
        };
        return new RunResult(
                status,
                refusal.message() + " See " + commentUrl,
                MissingNode.getInstance(),
                List.of(),
                MissingNode.getInstance());
    }

    /** The exit status as a word. */
    String outcome() {
        return switch (exitStatus) {
            case LoopExitStatus.CLEAN -> "converged";
            case LoopExitStatus.ESCALATED -> "needs-you";
            case LoopExitStatus.HANDED_OFF -> "handed-off";
            case LoopExitStatus.TIMED_OUT -> "timed-out";
            case LoopExitStatus.NEEDS_APPROVAL -> "needs-approval";
            case LoopExitStatus.TAKEN -> "taken";
            default -> text(loop, "cause").equals("dry_run_over") ? "dry-run" : "stopped";
        };
    }

    ObjectNode toJson() {
        ObjectNode json = loop.isObject() ? (ObjectNode) loop.deepCopy() : JsonTrees.object();
        json.remove(List.of("id", "url", "page"));
        json.put("outcome", outcome()).put("reason", reason).putPOJO("findingsNeedingYou", findingsNeedingPerson);
        return proposal.isObject() ? json.set("proposal", proposal) : json;
    }

    void print(TerminalPrinter out) {
        if (!loop.isObject()) {
            out.block("", reason);
            return;
        }
        if (proposal.isObject()) {
            LoopPrinter.proposal(out, proposal);
            out.line("");
        }
        out.line(
                TerminalPrinter.Style.BOLD,
                LoopPrinter.shortName(loop) + "  " + TerminalPrinter.excerpt(text(loop, "title"), 120));
        out.line(LoopPrinter.style(loop), "  %s, round %s".formatted(LoopPrinter.state(loop), text(loop, "round")));
        out.block("  ", reason);
        out.block("  ", LoopPrinter.describeSpend(loop));
        out.line("  " + text(loop, "pullRequest"));
        LoopPrinter.printWarnings(out, loop);
        LoopPrinter.printFindings(
                out,
                findingsNeedingPerson,
                "Settle one in its thread. To have it fixed or declined, reply `/reviewloop fix REASON` or `/reviewloop decline REASON`, and run again.");
    }
}
