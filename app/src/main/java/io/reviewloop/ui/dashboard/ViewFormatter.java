package io.reviewloop.ui.dashboard;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Checks;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.notification.NotificationDelivery;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Formats values for the HTML templates, which access it as {@code show}. */
public final class ViewFormatter {
    public final HistoryFormatter history = new HistoryFormatter();
    public final AuditEntryFormatter audit = new AuditEntryFormatter();

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM, HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    public String markdown(String text) {
        return CommentHtml.ofMarkdown(text);
    }

    /** Renders a rationale or a summary, which is not Markdown, as HTML. */
    public String text(String text) {
        return CommentHtml.ofText(text);
    }

    /** Formats "HANDED_OFF" as "Handed off". */
    public String label(Object constant) {
        return StringUtils.capitalize(constant.toString().replace('_', ' ').toLowerCase(Locale.ROOT));
    }

    /** A converged loop with escalated findings also shows their number, so that it does not look finished. */
    public String state(LoopView loop) {
        String state = loop.state() == LoopState.ACTIVE ? label(loop.phase()) : stateName(loop.state());
        return loop.needsYou() == 0 || loop.proof() == null
                ? state
                : "%s, %s %s you"
                        .formatted(state, count(loop.needsYou(), "finding"), loop.needsYou() == 1 ? "needs" : "need");
    }

    public String stateName(LoopState state) {
        return state == LoopState.SHIPPED ? "Ended with reverts" : label(state);
    }

    public String tone(LoopView loop) {
        return switch (loop.state()) {
            case ACTIVE -> "busy";
            case CONVERGED, SHIPPED -> loop.needsYou() == 0 ? "good" : "yours";
            case AWAITING_APPROVAL, HANDED_OFF -> "yours";
            case BLOCKED -> "bad";
            case PAUSED, STOPPED, CLOSED -> "plain";
        };
    }

    public String tone(Checks.State check) {
        return switch (check) {
            case PASSED -> "good";
            case FAILED -> "bad";
            default -> "plain";
        };
    }

    public String tone(NotificationDelivery delivery) {
        return switch (delivery.state()) {
            case DELIVERED -> "good";
            case FAILED -> "bad";
            case PENDING -> "busy";
        };
    }

    public String tone(DoctorResult result) {
        return switch (result.level()) {
            case OK -> "good";
            case SKIPPED -> "plain";
            case WARNING -> "yours";
            case FAILURE -> "bad";
        };
    }

    public String outcome(DoctorResult result) {
        return switch (result.level()) {
            case OK -> "Passed";
            case SKIPPED -> "Skipped";
            case WARNING -> "Warning";
            case FAILURE -> "Failed";
        };
    }

    /** Returns a note on what a manual decision will cause, or null if it causes only the fix or the reply. */
    public @Nullable String beforeDeciding(LoopView loop) {
        if (loop.mode() == Mode.DRY_RUN) {
            return "This is a dry run: your decision changes only what it would write.";
        }
        if (loop.state() == LoopState.STOPPED) {
            return "Deciding starts this stopped loop again, reviews included.";
        }
        return loop.state() == LoopState.PAUSED ? "The loop is paused, and carries this out once you resume it." : null;
    }

    public String name(LoopView loop) {
        return loop.repository() + "#"
                + loop.pullRequest().substring(loop.pullRequest().lastIndexOf('/') + 1);
    }

    public String commitUrl(LoopView loop, CommitId oid) {
        return loop.pullRequest().replaceFirst("/pull/\\d+$", "/commit/") + oid;
    }

    public String place(FindingView finding) {
        if (finding.path().isEmpty()) {
            return finding.source() == Finding.Source.CHECK ? "checks" : "the pull request";
        }
        return finding.line() == null ? finding.path() : finding.path() + ":" + finding.line();
    }

    /** Returns a path up to its last slash, which a page may shorten. */
    public String folder(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    public String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    public String gist(String markdown) {
        return TextFormat.truncate(CommentHtml.firstLine(markdown), 140);
    }

    public String numbers(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(","));
    }

    public String oid(CommitId oid) {
        return oid.abbreviated();
    }

    public String count(long number, String noun) {
        return TextFormat.count(number, noun);
    }

    /** Formats an absolute time, for browsers without the script that shows relative times. */
    public String time(Instant instant) {
        return TIME.format(instant);
    }

    public Instant instant(AuditRecordEntry entry) {
        try {
            return Instant.parse(entry.at());
        } catch (DateTimeParseException tamperedWith) {
            return Instant.EPOCH;
        }
    }

    /** Reveals characters that would hide or reorder text, because a person grants the call that they read. */
    public String exactly(String text) {
        return TextFormat.escapeInvisible(text);
    }

    public String dollars(double amount) {
        return TextFormat.dollars(amount);
    }

    public List<DisplayDiff.File> diff(String patch) {
        return DisplayDiff.parse(patch);
    }

    public List<DisplayDiff.Line> code(String hunk) {
        return hunk.lines()
                .map(line -> new DisplayDiff.Line(
                        line.startsWith("-") ? "removed" : "context",
                        null,
                        null,
                        "",
                        line.isEmpty() ? line : line.substring(1)))
                .toList();
    }
}
