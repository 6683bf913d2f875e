package io.reviewloop.sandbox;

import java.util.regex.Pattern;

/**
 * Finds text that would start a bot, whether or not that bot is on the pull request. It has its own list, so that a
 * phrase that the service's profiles lack fails a scenario.
 */
final class BotTriggerDetector {
    /** Also matches inside code: CodeRabbit obeys a command there, and no source says that the others do not. */
    private static final Pattern TRIGGER =
            Pattern.compile("(?i)@(?:copilot|coderabbit|codex|cursor|claude|greptile)|bugbot\\s+run|cursor\\s+review");

    private static final Pattern REQUEST =
            Pattern.compile("\\A(?:@coderabbitai review|@codex review|bugbot run)(?:\\n|\\z)");

    private BotTriggerDetector() {}

    static long count(String text) {
        return TRIGGER.matcher(text).results().count();
    }

    /** A request has one command, alone on its first line. */
    static boolean isRequest(String comment) {
        return REQUEST.matcher(comment).find() && count(comment) == 1;
    }
}
