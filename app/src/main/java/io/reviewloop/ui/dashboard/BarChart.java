package io.reviewloop.ui.dashboard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Horizontal bars on one scale. Each row also states its figures as text, so nothing depends on colour. */
public record BarChart(List<Row> rows) {
    /** {@code link} is null if the label leads nowhere. */
    public record Row(String label, @Nullable String link, String figures, List<Part> parts) {
        static Row of(String label, String figures, String kind, double amount) {
            return new Row(label, null, figures, List.of(new Part(kind, amount)));
        }

        double total() {
            return parts.stream().mapToDouble(Part::amount).sum();
        }
    }

    /** {@code kind} is a CSS class. */
    public record Part(String kind, double amount) {}

    /** A part's position, in percent of the longest row. */
    public record Segment(String kind, double x, double width) {}

    public List<Segment> segments(Row row) {
        double longest = rows.stream().mapToDouble(Row::total).max().orElse(0);
        List<Segment> segments = new ArrayList<>();
        double x = 0;
        for (Part part : row.parts()) {
            if (part.amount() > 0) {
                double width = 100 * part.amount() / longest;
                segments.add(new Segment(part.kind(), x, width));
                x += width;
            }
        }
        return segments;
    }
}
