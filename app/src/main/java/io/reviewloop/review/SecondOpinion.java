package io.reviewloop.review;

import java.util.List;

/** What a second run of the worker says after it has tried to show that a declined defect is real. */
public record SecondOpinion(Verdict verdict, String rationale, List<Evidence> evidence) {
    /** Whether the second run agrees with the decline. */
    public enum Verdict {
        AGREE,
        DISAGREE,
        UNSURE
    }

    /** A worker's unchecked answer for one finding. */
    public record Answer(long findingId, SecondOpinion opinion) {}

    public static SecondOpinion unsure(String rationale) {
        return new SecondOpinion(Verdict.UNSURE, rationale, List.of());
    }
}
