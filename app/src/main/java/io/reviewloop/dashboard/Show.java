package io.reviewloop.dashboard;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.DeliveryView;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RecordEntry;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.safety.Safelist;
import org.jspecify.annotations.Nullable;

/** How the templates word and mark up values. They reach it as {@code show}. */
public final class Show {
    private static final Parser MARKDOWN = Parser.builder().build();
    /** HTML in a comment is shown as the text that it is. */
    private static final HtmlRenderer HTML =
            HtmlRenderer.builder().escapeHtml(true).build();
    /** No images, which would tell their host who is reading. */
    private static final Safelist ALLOWED = Safelist.basic().addEnforcedAttribute("a", "rel", "nofollow noreferrer");

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM, HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    /** The only HTML that a template may insert unescaped. */
    public String markdown(String text) {
        return Jsoup.clean(HTML.render(MARKDOWN.parse(Prose.clip(text, 10_000))), ALLOWED);
    }

    /** "HANDED_OFF" as "Handed off". */
    public String label(Object constant) {
        String words = constant.toString().replace('_', ' ').toLowerCase(Locale.ROOT);
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** A loop with escalations is never shown as just done. */
    public String state(LoopView loop) {
        String state = label(loop.state() == LoopState.ACTIVE ? loop.phase() : loop.state());
        return loop.needsYou() == 0 || loop.proof() == null ? state : state + ", " + Prose.needYou(loop.needsYou());
    }

    public String headline(int loops, int ofTheGuard) {
        if (loops == 0) {
            return ofTheGuard == 0 ? "Nothing needs you" : "The guard needs you";
        }
        String pullRequests = Prose.count(loops, "pull request");
        if (ofTheGuard > 0) {
            return pullRequests + " and the guard need you";
        }
        return pullRequests + (loops == 1 ? " needs you" : " need you");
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

    public String outcome(FindingView finding) {
        if (finding.action() == null) {
            return "Not triaged";
        }
        return switch (finding.action()) {
            case FIX -> fixOutcome(finding);
            case DECLINE ->
                finding.aboutWholeReview()
                                && Set.of(Rail.PERSON.id(), Decision.AGENT_RULE).contains(finding.rule())
                        ? "Accepted"
                        : "Declined";
            case ESCALATE -> finding.needsYou() ? "Needs you" : "Escalated";
        };
    }

    private static String fixOutcome(FindingView finding) {
        if (!finding.fixed()) {
            return "To fix";
        }
        return finding.needsYou() ? "Partly fixed" : "Fixed";
    }

    public String tone(FindingView finding) {
        if (finding.needsYou()) {
            return "yours";
        }
        return finding.fixed() ? "good" : "plain";
    }

    public String tone(Checks.State check) {
        return switch (check) {
            case PASSED -> "good";
            case FAILED -> "bad";
            default -> "plain";
        };
    }

    public String tone(DeliveryView delivery) {
        return switch (delivery.state()) {
            case DELIVERED -> "good";
            case FAILED -> "bad";
            case PENDING -> "busy";
        };
    }

    /** What a decision sets off, where that is not just the fix or the reply. */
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

    public String gist(String text) {
        return Prose.clip(text.strip().lines().findFirst().orElse("").replace("`", ""), 140);
    }

    public String numbers(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(","));
    }

    public String oid(CommitId oid) {
        return oid.abbreviated();
    }

    public String count(long number, String noun) {
        return Prose.count(number, noun);
    }

    /** For readers without the script, which shows how long ago it was. */
    public String time(Instant instant) {
        return TIME.format(instant);
    }

    public Instant instant(RecordEntry entry) {
        try {
            return Instant.parse(entry.at());
        } catch (DateTimeParseException tamperedWith) {
            return Instant.EPOCH;
        }
    }

    /** With what would hide or reorder text made visible, since a person grants what they read. */
    public String exactly(String text) {
        return Prose.revealed(text);
    }

    public String dollars(double amount) {
        return Prose.dollars(amount);
    }

    public List<Diff.File> diff(String patch) {
        return Diff.files(patch);
    }

    /** The part for the finding's own file, or all of it if the fix was made elsewhere. */
    public List<Diff.File> diff(String patch, String path) {
        List<Diff.File> files = Diff.files(patch);
        List<Diff.File> own =
                files.stream().filter(file -> file.path().equals(path)).toList();
        return own.isEmpty() ? files : own;
    }

    public List<Diff.Line> code(String hunk) {
        return hunk.lines()
                .map(line -> new Diff.Line(
                        line.startsWith("-") ? "removed" : "context", line.isEmpty() ? line : line.substring(1)))
                .toList();
    }
}
