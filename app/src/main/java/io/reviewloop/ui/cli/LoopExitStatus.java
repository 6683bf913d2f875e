package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;

/** The exit statuses by which {@code wait} and {@code run} tell how a loop ended. */
final class LoopExitStatus {
    static final int CLEAN = 0;
    static final int ESCALATED = 3;
    static final int HANDED_OFF = 4;
    static final int OTHER_ENDING = 5;
    static final int TIMED_OUT = 6;
    static final int NEEDS_APPROVAL = 7;
    static final int TAKEN = 8;

    private LoopExitStatus() {}

    /** Returns empty while the loop runs. A state that this release does not know counts as running. */
    static OptionalInt of(JsonNode loop) {
        return switch (text(loop, "state")) {
            case "CONVERGED" -> OptionalInt.of(loop.path("needsYou").asInt(0) > 0 ? ESCALATED : CLEAN);
            case "HANDED_OFF" -> OptionalInt.of(HANDED_OFF);
            case "CLOSED" -> OptionalInt.of(wasMergedAfterConverging(loop) ? CLEAN : OTHER_ENDING);
            case "STOPPED", "SHIPPED" -> OptionalInt.of(OTHER_ENDING);
            default -> OptionalInt.empty();
        };
    }

    /** Auto-merge can close a converged loop between two polls. */
    private static boolean wasMergedAfterConverging(JsonNode loop) {
        JsonNode proof = loop.path("proof");
        return text(loop, "cause").equals("merged")
                && proof.isObject()
                && proof.path("revertedRounds").isEmpty()
                && proof.path("escalated").isEmpty();
    }
}
