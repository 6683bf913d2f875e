package io.reviewloop.ui.dashboard;

import static io.reviewloop.platform.messages.TextFormat.grouped;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.insights.Insights;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.ui.dashboard.BarChart.Part;
import io.reviewloop.ui.dashboard.BarChart.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the charts and figures of the Insights page, whose template accesses it as {@code view}. */
public record InsightsFormatter(Insights insights) {
    private static final String NO_VALUE = "–";
    private static final int MAX_REVIEWERS = 8;
    private static final int MAX_REPOSITORIES = 25;

    public BarChart rounds() {
        return histogram(insights.convergence().byRounds(), InsightsFormatter::roundsLabel);
    }

    private static String roundsLabel(long above, @Nullable Long upTo) {
        if (upTo == null) {
            return "Over " + TextFormat.count(above, "round");
        }
        return (upTo == above + 1 ? "" : (above + 1) + " to ") + TextFormat.count(upTo, "round");
    }

    public BarChart times() {
        return histogram(insights.convergence().bySeconds(), this::timeLabel);
    }

    private String timeLabel(long above, @Nullable Long upTo) {
        String start = time((double) above);
        if (upTo == null) {
            return "Over " + start;
        }
        return (above == 0 ? "Up" : start) + " to " + time((double) upTo);
    }

    private interface BucketLabel {
        String of(long above, @Nullable Long upTo);
    }

    private static BarChart histogram(List<Insights.Bucket> buckets, BucketLabel label) {
        List<Row> rows = new ArrayList<>();
        long above = 0;
        for (Insights.Bucket bucket : buckets) {
            rows.add(countRow(label.of(above, bucket.upTo()), "loops", bucket.loops()));
            above = requireNonNullElse(bucket.upTo(), above);
        }
        return new BarChart(rows);
    }

    public BarChart outcomes() {
        Insights.FindingOutcomes findings = insights.findings();
        return new BarChart(List.of(
                countRow("Fixed", "fixed", findings.fixed()),
                countRow("Declined", "declined", findings.declined()),
                countRow("Left to a person", "escalated", findings.escalated()),
                countRow("Open", "open", findings.open())));
    }

    public BarChart reviewers() {
        return new BarChart(insights.reviewers().stream()
                .limit(MAX_REVIEWERS)
                .map(each -> reviewerRow(each.reviewer(), each.findings()))
                .toList());
    }

    private static Row reviewerRow(String reviewer, Insights.FindingOutcomes findings) {
        return new Row(
                reviewer,
                null,
                "%s fixed, %s declined, %s left to a person, %s open"
                        .formatted(
                                grouped(findings.fixed()),
                                grouped(findings.declined()),
                                grouped(findings.escalated()),
                                grouped(findings.open())),
                List.of(
                        new Part("fixed", findings.fixed()),
                        new Part("declined", findings.declined()),
                        new Part("escalated", findings.escalated()),
                        new Part("open", findings.open())));
    }

    public BarChart overruled() {
        Insights.Overruled overruled = insights.overruled();
        return new BarChart(List.of(
                countRow("Not overruled", "fixed", overruled.decisions() - overruled.total()),
                countRow("Decision changed", "escalated", overruled.changed()),
                countRow("Fix reverted", "escalated", overruled.reverted()),
                countRow("Thread reopened", "escalated", overruled.reopened())));
    }

    public BarChart defects() {
        Insights.FixedDefects defects = insights.defects();
        return new BarChart(List.of(
                countRow("Reproduced", "fixed", defects.reproduced()),
                countRow("Not reproduced", "declined", defects.fixed() - defects.reproduced())));
    }

    public BarChart mostExpensive() {
        return new BarChart(insights.mostExpensive().stream()
                .map(each -> new Row(
                        each.repository() + "#" + each.number(),
                        "/loops/" + each.loopId(),
                        "%s: reviews %s, model %s"
                                .formatted(
                                        dollars(each.dollars()),
                                        dollars(each.reviewDollars()),
                                        dollars(each.modelDollars())),
                        List.of(new Part("reviews", each.reviewDollars()), new Part("model", each.modelDollars()))))
                .toList());
    }

    private static Row countRow(String label, String kind, int count) {
        return Row.of(label, grouped(count), kind, count);
    }

    public List<Insights.RepositorySummary> repositories() {
        return insights.repositories().stream().limit(MAX_REPOSITORIES).toList();
    }

    public String number(@Nullable Double number) {
        return number == null ? NO_VALUE : oneDecimal(number);
    }

    public String count(int count) {
        return grouped(count);
    }

    public String dollars(@Nullable Double amount) {
        return amount == null ? NO_VALUE : TextFormat.dollars(amount);
    }

    /** A share that is not zero never shows as 0%. */
    public String percent(int part, int whole) {
        if (whole == 0) {
            return NO_VALUE;
        }
        double percent = 100.0 * part / whole;
        return part > 0 && percent < 0.1 ? "Under 0.1%" : oneDecimal(percent) + "%";
    }

    /** Returns text such as "40 minutes" or "1.5 hours". */
    public String time(@Nullable Double seconds) {
        if (seconds == null) {
            return NO_VALUE;
        }
        Duration time = Duration.ofSeconds(Math.round(seconds));
        if (time.toHours() == 0) {
            return time.toMinutes() == 0
                    ? TextFormat.count(time.toSeconds(), "second")
                    : TextFormat.count(time.toMinutes(), "minute");
        }
        boolean inDays = time.toDays() > 0;
        String amount = oneDecimal(seconds / (inDays ? Duration.ofDays(1) : Duration.ofHours(1)).toSeconds());
        return amount + (inDays ? " day" : " hour") + (amount.equals("1") ? "" : "s");
    }

    private static String oneDecimal(double number) {
        return BigDecimal.valueOf(number)
                .setScale(1, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
