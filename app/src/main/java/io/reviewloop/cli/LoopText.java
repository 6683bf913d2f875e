package io.reviewloop.cli;

import static io.reviewloop.cli.Json.text;

import io.reviewloop.cli.Screen.Style;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Prose;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A loop and its parts, for a person to read. */
final class LoopText {
    private LoopText() {}

    static String state(JsonNode loop) {
        return Converters.word(text(loop, "state"));
    }

    /** A dry run has a proposal too, which is only there to be read. */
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

    static void warnings(Screen screen, JsonNode loop) {
        loop.path("warnings").forEach(warning -> screen.block("  Note: ", warning.asString("")));
    }

    static void summary(Screen screen, JsonNode loop) {
        screen.line(
                Style.BOLD,
                "Loop %s  %s  %s"
                        .formatted(text(loop, "id"), shortName(loop), Screen.excerpt(text(loop, "title"), 120)));
        String mode = Converters.word(text(loop, "mode"));
        screen.line(
                style(loop),
                "  %s, round %s%s"
                        .formatted(
                                state(loop), text(loop, "round"), mode.matches("auto|") ? "" : ", " + mode + " mode"));
        screen.block("  ", text(loop, "reason"));
        screen.line("  " + text(loop, "page"));
        if (loop.hasNonNull("proposalId")) {
            screen.line("");
            String hint = awaitsApproval(loop)
                    ? "Proposal %s is pending. See it with: reviewloop approve %s"
                    : "Proposal %s was not carried out. See it with: reviewloop approve %s --show";
            screen.line(hint.formatted(text(loop, "proposalId"), text(loop, "id")));
        }
    }

    static void findings(Screen screen, List<JsonNode> needYou) {
        if (needYou.isEmpty()) {
            return;
        }
        screen.line("");
        screen.line(Style.YELLOW, Prose.needYou(needYou.size()) + ":");
        for (JsonNode finding : needYou) {
            screen.line(Style.BOLD, "  Finding %s  %s".formatted(text(finding, "id"), location(finding)));
            screen.line("    " + Screen.excerpt(text(finding, "body"), 300));
            if (finding.hasNonNull("rationale")) {
                screen.line("    Why you: " + Screen.excerpt(text(finding, "rationale"), 300));
            }
            screen.line("    " + text(finding, "url"));
        }
        screen.line("");
        screen.line("Settle one with: reviewloop decide FINDING fix|decline \"RATIONALE\"");
    }

    static String location(JsonNode finding) {
        return text(finding, "path") + (finding.hasNonNull("line") ? ":" + text(finding, "line") : "");
    }

    /** Whole and unclipped, since this is what a person approves. */
    static void proposal(Screen screen, JsonNode proposal) {
        screen.line(
                Style.BOLD,
                "Proposal %s, on %s"
                        .formatted(text(proposal, "id"), new CommitId(text(proposal, "headOid")).abbreviated()));
        screen.line("");
        String diff = text(proposal, "diff");
        if (diff.isEmpty()) {
            screen.line("No file changes.");
        } else {
            // Only at line feeds, as git does: after a lone carriage return, added text could pose as a removed line.
            Pattern.compile("\n").splitAsStream(diff).forEach(line -> screen.line(diffStyle(line), line));
        }
        for (JsonNode log : proposal.path("logs")) {
            screen.line("");
            screen.line(Style.BOLD, text(log, "title"));
            screen.block("  | ", text(log, "text"));
        }
        for (JsonNode reply : proposal.path("replies")) {
            screen.line("");
            screen.line(
                    Style.BOLD, "Reply to finding %s  %s".formatted(text(reply, "findingId"), text(reply, "location")));
            screen.block("  | ", text(reply, "text"));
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
