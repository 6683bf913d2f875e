package io.reviewloop.ui.dashboard;

import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Words an audit event for a page. Templates access it as {@code show.audit}. It recognises events by their summaries,
 * because stored entries are signed, and so no migration can give them a type. The export has them exactly as signed.
 */
public final class AuditEntryFormatter {
    private static final Pattern DECISION =
            Pattern.compile("(?:Finding|Decided finding) (\\d+): (FIX|DECLINE|ESCALATE)\\.");
    private static final Pattern VERDICT = Pattern.compile("Gave the verdict (CONTINUE|REVERT_AND_SHIP|HAND_OFF)\\.");
    private static final Pattern QUARANTINE = Pattern.compile("(Quarantined|Released|Added a reason to) the ");
    private static final Pattern REGISTRATION = Pattern.compile("Registered http\\S+");
    private static final Pattern PRECEDENT = Pattern.compile("Deleted precedent \\d+, of finding \\d+\\.");
    private static final Pattern MODE = Pattern.compile("mode=(AUTO|APPROVE|DRY_RUN)");

    private final HistoryFormatter history = new HistoryFormatter();

    public String summary(AuditRecordEntry entry) {
        Matcher decision = DECISION.matcher(entry.summary());
        if (decision.matches()) {
            return switch (Action.valueOf(decision.group(2))) {
                case FIX -> "Decided to fix a finding.";
                case DECLINE -> "Declined a finding.";
                case ESCALATE -> "Left a finding to a person.";
            };
        }
        if (QUARANTINE.matcher(entry.summary()).lookingAt()) {
            return TextFormat.escapeInvisible(PlainWords.nameOwnAgents(entry.summary()));
        }
        if (REGISTRATION.matcher(entry.summary()).matches()) {
            return "Started the loop.";
        }
        if (PRECEDENT.matcher(entry.summary()).matches()) {
            return "Deleted a precedent.";
        }
        Matcher verdict = VERDICT.matcher(entry.summary());
        return verdict.matches()
                ? "Gave a verdict on the recap: %s.".formatted(history.verdict(Recap.Verdict.valueOf(verdict.group(1))))
                : TextFormat.escapeInvisible(entry.summary());
    }

    /** Returns the id of the finding that the entry decides, if any. */
    public @Nullable String findingId(AuditRecordEntry entry) {
        Matcher decision = DECISION.matcher(entry.summary());
        return decision.matches() ? decision.group(1) : null;
    }

    public List<String> details(AuditRecordEntry entry) {
        return entry.details().entrySet().stream()
                .flatMap(detail -> detail(entry, detail.getKey(), detail.getValue()).stream())
                .toList();
    }

    private Optional<String> detail(AuditRecordEntry entry, String name, String value) {
        return switch (name) {
            // These ids mean nothing to a reader.
            case "proposal", "subject", "id" -> Optional.empty();
            // The guard's rules are named by the operator's policy.
            case "rule" -> Optional.of(findingId(entry) == null ? "rule: " + value : history.rule(value));
            case "rationale" -> Optional.of(value);
            case "scope" -> Optional.of(value.equals("READ") ? "read-only" : "full access");
            case "decision" -> Optional.of("call " + value);
            case "decidedBy" -> Optional.of("by " + value);
            case "secondOpinion" -> Optional.of("second opinion: " + value.toLowerCase(Locale.ROOT));
            case "options" ->
                MODE.matcher(value)
                        .results()
                        .findFirst()
                        .map(mode -> Mode.valueOf(mode.group(1)).words());
            default -> Optional.of(name + ": " + value);
        };
    }
}
