package io.reviewloop.ui.dashboard;

import io.reviewloop.guard.ToolCaller;
import io.reviewloop.loop.Notification;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** Puts counts and the API's identifiers into words for the HTML templates, which access it as {@code words}. */
public final class PlainWords {
    private static final Pattern OWN_AGENT =
            Pattern.compile("[Tt]he worker (\"?)" + ToolCaller.OWN_CLI + "([\\w.@-]*[\\w@-])\\1");

    /** Rewords "the worker cli:ann" in a message that the API also gives. */
    static String nameOwnAgents(String message) {
        return OWN_AGENT.matcher(message).replaceAll("$2's own agent");
    }

    /** Says what approving the proposal does. */
    public String effect(ProposalView proposal) {
        List<String> writes = new ArrayList<>();
        if (!proposal.diff().isEmpty()) {
            writes.add("pushes the commit");
        }
        int replies = proposal.replies().size();
        if (replies > 0) {
            writes.add(replies == 1 ? "posts 1 reply" : "posts %d replies".formatted(replies));
        }
        return writes.isEmpty()
                ? "ReviewLoop carries it out on GitHub at once."
                : "ReviewLoop %s on GitHub at once.".formatted(String.join(" and ", writes));
    }

    public String headline(int loops, int guardItems, int serviceProblems) {
        List<String> subjects = new ArrayList<>();
        if (loops > 0) {
            subjects.add(TextFormat.count(loops, "pull request"));
        }
        if (guardItems > 0) {
            subjects.add("the guard");
        }
        if (serviceProblems > 0) {
            subjects.add("the service");
        }
        if (subjects.isEmpty()) {
            return "Nothing needs you";
        }
        String all = String.join(", ", subjects).replaceFirst(", ([^,]+)$", " and $1");
        return StringUtils.capitalize(all) + (subjects.size() == 1 && loops <= 1 ? " needs you" : " need you");
    }

    /** Formats "cli:ann" as "ann's own agent". Any other actor of the audit record is unchanged. */
    public String actor(String name) {
        return name.startsWith(ToolCaller.OWN_CLI)
                ? name.substring(ToolCaller.OWN_CLI.length()) + "'s own agent"
                : name;
    }

    public String worker(String name) {
        return name.startsWith(ToolCaller.OWN_CLI) ? actor(name) : "the worker " + name;
    }

    public String notification(String wireName) {
        return Stream.of(Notification.Type.values())
                .filter(type -> type.wireName().equals(wireName))
                .map(PlainWords::describe)
                .findFirst()
                .orElse(wireName.equals(Notification.TEST) ? "Test message" : wireName);
    }

    private static String describe(Notification.Type type) {
        return switch (type) {
            case CONVERGED -> "The loop converged";
            case SHIPPED -> "The loop reverted rounds and ended";
            case HANDED_OFF -> "The loop handed off";
            case BLOCKED -> "The loop is blocked";
            case AWAITING_APPROVAL -> "A proposal awaits approval";
            case CALL_HELD -> "A tool call is held";
            case ESCALATED -> "Findings need a person";
        };
    }
}
