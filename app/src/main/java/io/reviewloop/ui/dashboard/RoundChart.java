package io.reviewloop.ui.dashboard;

import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.Round;
import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The geometry of a loop's chart: each round's findings above and changed lines below, and marks for the recaps. */
public record RoundChart(List<Bar> bars, List<Mark> recaps, List<Mark> ticks, int mostFindings, int mostLines) {
    // These dimensions match the view box and the axes in parts.html.
    private static final double LEFT = 34;
    private static final double WIDTH = 520;
    private static final double FINDINGS_BASE = 110;
    private static final double FINDINGS_HEIGHT = 84;
    private static final double LINES_BASE = 190;
    private static final double LINES_HEIGHT = 48;
    private static final int MAX_TICKS = 14;

    /** {@code kind} is a CSS class, and {@code title} is the bar's tooltip. */
    public record Bar(String kind, double x, double y, double width, double height, String title) {}

    public record Mark(double x, int round) {}

    static RoundChart of(LoopHistory history) {
        List<Round> rounds = history.rounds();
        int lastRound = Math.max(
                history.nextGate(),
                rounds.isEmpty() ? 0 : rounds.get(rounds.size() - 1).round());
        double roundWidth = WIDTH / lastRound;
        int mostFindings =
                Math.max(1, rounds.stream().mapToInt(Round::findings).max().orElse(0));
        int mostLines = Math.max(1, rounds.stream().mapToInt(Round::lines).max().orElse(0));
        List<Bar> bars = new ArrayList<>();
        for (Round round : rounds) {
            double x = LEFT + (round.round() - 0.8) * roundWidth;
            int other = Math.max(0, round.findings() - round.fixed() - round.declined() - round.escalated());
            double top = FINDINGS_BASE;
            for (var part : List.of(
                    Map.entry("fixed", round.fixed()),
                    Map.entry("declined", round.declined()),
                    Map.entry("escalated", round.escalated()),
                    Map.entry("open", other))) {
                double height = FINDINGS_HEIGHT * part.getValue() / mostFindings;
                top -= height;
                String title = "Round %d: %d %s".formatted(round.round(), part.getValue(), part.getKey());
                bars.add(new Bar(part.getKey(), x, top, roundWidth * 0.6, height, title));
            }
            double height = LINES_HEIGHT * round.lines() / mostLines;
            String title = "Round %d: %s changed".formatted(round.round(), TextFormat.count(round.lines(), "line"));
            bars.add(new Bar("lines", x, LINES_BASE - height, roundWidth * 0.6, height, title));
        }
        int tickEvery = (lastRound + MAX_TICKS - 1) / MAX_TICKS;
        bars.removeIf(bar -> bar.height() <= 0);
        List<Mark> recaps = marks(history.recapInterval(), lastRound, 0);
        return new RoundChart(bars, recaps, marks(tickEvery, lastRound, -0.5), mostFindings, mostLines);
    }

    private static List<Mark> marks(int every, int lastRound, double offset) {
        return IntStream.iterate(every, round -> round <= lastRound, round -> round + every)
                .mapToObj(round -> new Mark(LEFT + (round + offset) * (WIDTH / lastRound), round))
                .toList();
    }
}
