package io.reviewloop.rules.simulation;

import io.reviewloop.model.Comment;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import java.util.List;

/** Copilot: it finds things, repeats itself, fails, and sometimes never answers. */
final class Reviewer {
    private final World world;
    private final Dice dice;
    private final int appetite;
    private int points;

    Reviewer(World world, Dice dice) {
        this.world = world;
        this.dice = dice;
        this.appetite = dice.oneOf(List.of(30, 60, 60, 100));
    }

    /** Says what came of the oldest request. */
    String answer() {
        World.Pending asked = world.pending.remove();
        world.laggingRequest.catchUp();
        String id = "review " + (world.reviews.size() + 1);
        if (dice.percent(3)) {
            return "Copilot drops a request";
        }
        if (dice.percent(8)) {
            Report.Cause cause = dice.oneOf(List.of(
                    Report.Cause.TRANSIENT, Report.Cause.TRANSIENT, Report.Cause.QUOTA, Report.Cause.TOO_LARGE));
            return submit(id, asked, new Report.Failure(cause, "No review."), false, false, "a notice, " + cause);
        }
        int known = points;
        int inline = dice.percent(appetite) ? dice.between(1, 2) : 0;
        for (int count = 0; count < inline; count++) {
            world.openThread().add(Comment.Speaker.COPILOT, "Copilot", point(known), new NodeId(id));
        }
        List<Report.BodyFinding> inBody =
                dice.percent(12) ? List.of(new Report.BodyFinding("a.txt", 1, point(known), false)) : List.of();
        if (dice.percent(4)) {
            return submit(
                    id,
                    asked,
                    new Report.Unreadable(inBody),
                    points == known,
                    true,
                    "unreadable, with " + inline + " inline");
        }
        Report.Verdict verdict = dice.percent(15) ? Report.Verdict.CLOSER_LOOK : null;
        int hidden = dice.percent(3) ? 1 : 0;
        return submit(
                id,
                asked,
                new Report.Read(
                        Report.Format.B,
                        verdict,
                        "Look closer at " + id,
                        inline + hidden,
                        inBody.size(),
                        inBody,
                        List.of(),
                        null),
                points == known,
                hidden > 0,
                inline + " inline, " + inBody.size() + " in its body, " + hidden + " hidden, " + (points - known)
                        + " new");
    }

    private String point(int known) {
        return "p" + (known > 0 && dice.percent(25) ? dice.between(1, known) : ++points);
    }

    private String submit(
            String id, World.Pending asked, Report report, boolean clean, boolean doubtful, String summary) {
        world.reviews.add(new World.Delivered(
                new Review(new NodeId(id), id, asked.head(), world.now, "BALANCED", report), asked, clean, doubtful));
        return "Copilot submits " + id + " of " + asked.head() + ": " + summary;
    }
}
