package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.loop.Spend;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.ui.cli.TerminalPrinter.Style;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Prints a loop, its findings and its proposal as text for the terminal. */
final class LoopPrinter {
    private LoopPrinter() {}

    static String state(JsonNode loop) {
        return OptionConverters.toKebabCase(text(loop, "state"));
    }

    /** Checks the state and not the proposal id, because a dry run also has a proposal, which cannot be approved. */
    static boolean awaitsApproval(JsonNode loop) {
        return text(loop, "state").equals("AWAITING_APPROVAL");
    }

    static String shortName(JsonNode loop) {
        String url = text(loop, "pullRequest");
        return text(loop, "repository") + "#" + url.substring(url.lastIndexOf('/') + 1);
    }

    static Style style(JsonNode loop) {
        return switch (text(loop, "state")) {
            case "HANDED_OFF", "AWAITING_APPROVAL", "BLOCKED" -> Style.YELLOW;
            case "CONVERGED", "SHIPPED" -> loop.path("needsYou").asInt(0) > 0 ? Style.YELLOW : Style.GREEN;
            default -> Style.PLAIN;
        };
    }

    static void printWarnings(TerminalPrinter out, JsonNode loop) {
        loop.path("warnings").forEach(warning -> out.block("  Note: ", warning.asString("")));
    }

    /** Returns an empty string if nothing was spent. */
    static String describeSpend(JsonNode loop) {
        return loop.hasNonNull("spend")
                ? JsonMapper.shared()
                        .treeToValue(loop.path("spend"), Spend.class)
                        .describe()
                : "";
    }

    static void printSummary(TerminalPrinter out, JsonNode loop) {
        String title = TerminalPrinter.excerpt(text(loop, "title"), 120);
        out.line(Style.BOLD, "Loop %s  %s  %s".formatted(text(loop, "id"), shortName(loop), title));
        String mode = OptionConverters.toKebabCase(text(loop, "mode"));
        String unusualMode = mode.matches("auto|") ? "" : ", " + mode + " mode";
        out.line(style(loop), "  %s, round %s%s".formatted(state(loop), text(loop, "round"), unusualMode));
        out.block("  ", text(loop, "reason"));
        String spend = describeSpend(loop);
        if (!spend.isEmpty()) {
            out.block("  ", spend);
        }
        out.line("  " + text(loop, "page"));
        if (loop.hasNonNull("proposalId")) {
            out.line("");
            String hint = awaitsApproval(loop)
                    ? "Proposal %s is pending. See it with: reviewloop approve %s"
                    : "Proposal %s was not carried out. See it with: reviewloop approve %s --show";
            out.line(hint.formatted(text(loop, "proposalId"), text(loop, "id")));
        }
    }

    static void printFindings(TerminalPrinter out, List<JsonNode> findingsNeedingPerson) {
        printFindings(
                out, findingsNeedingPerson, "Decide one with: reviewloop decide FINDING fix|decline \"RATIONALE\"");
    }

    static void printFindings(TerminalPrinter out, List<JsonNode> findingsNeedingPerson, String howToDecide) {
        if (findingsNeedingPerson.isEmpty()) {
            return;
        }
        out.line("");
        out.line(Style.YELLOW, TextFormat.needYou(findingsNeedingPerson.size()) + ":");
        for (JsonNode finding : findingsNeedingPerson) {
            out.line(Style.BOLD, "  Finding %s  %s".formatted(text(finding, "id"), location(finding)));
            out.line("    " + TerminalPrinter.excerpt(text(finding, "body"), 300));
            if (finding.hasNonNull("rationale")) {
                out.line("    Why it needs you: " + TerminalPrinter.excerpt(text(finding, "rationale"), 300));
            }
            out.line("    " + text(finding, "url"));
        }
        out.line("");
        out.line(howToDecide);
    }

    static String location(JsonNode finding) {
        return text(finding, "path") + (finding.hasNonNull("line") ? ":" + text(finding, "line") : "");
    }

    /** Prints the proposal in full, because a person approves exactly this text. */
    static void proposal(TerminalPrinter out, JsonNode proposal) {
        String head = new CommitId(text(proposal, "headOid")).abbreviated();
        out.line(Style.BOLD, "Proposal %s, on %s".formatted(text(proposal, "id"), head));
        out.line("");
        String diff = text(proposal, "diff");
        if (diff.isEmpty()) {
            out.line("No file changes.");
        } else {
            // Split only at line feeds, as git does. Text after a lone carriage return could pass for a removed line.
            Pattern.compile("\n").splitAsStream(diff).forEach(line -> out.line(diffStyle(line), line));
        }
        for (JsonNode log : proposal.path("logs")) {
            out.line("");
            out.line(Style.BOLD, text(log, "title"));
            out.block("  | ", text(log, "text"));
        }
        for (JsonNode reply : proposal.path("replies")) {
            out.line("");
            out.line(
                    Style.BOLD, "Reply to finding %s  %s".formatted(text(reply, "findingId"), text(reply, "location")));
            out.block("  | ", text(reply, "text"));
        }
    }

    private static Style diffStyle(String line) {
        return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> Style.GREEN;
            case '-' -> Style.RED;
            case '@' -> Style.CYAN;
            default -> Style.PLAIN;
        };
    }
}
